"""Us and stock fairseq, side by side: training, decoding, and stanzas a second. Run it on an idle machine."""

import argparse
import logging
import tempfile
from pathlib import Path

import torch
from training import compare_precisions, compare_training

from tibpoem_fairseq.preparation.regular import load_regular


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="data-bin/NAME")
    parser.add_argument("--scale", type=float, default=1.0, help="train this many times as long")
    args = parser.parse_args()
    logging.disable(logging.INFO)  # importing fairseq, as the next line does, turns every logger on
    from decoding import compare_decoding

    stanzas = load_regular(args.data / "test.jsonl")
    on_gpu = torch.cuda.is_available()
    print(f"{torch.cuda.get_device_name()}, training in fp16" if on_gpu else f"CPU, {torch.get_num_threads()} threads")
    with tempfile.TemporaryDirectory() as folder:
        compare_decoding(stanzas, *compare_training(args.data, Path(folder), args.scale))
        compare_precisions(args.data, Path(folder))


if __name__ == "__main__":
    main()
