"""Give the log probability of each syllable of each stanza."""

from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from .common import add_json_option, add_model_option, print_json

_BATCH = 4096  # stanzas


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stanzas", type=Path, metavar="STANZAS.jsonl")
    add_model_option(parser)
    add_json_option(parser)


def run(args: Namespace) -> None:
    from tqdm import tqdm

    from ..composing.poet import Poet
    from ..composing.scoring import score_stanzas
    from ..documents.stanza_file import read_stanzas
    from ..script.lines import write_line

    model = Poet(args.model, args.device).model
    stanzas = iter(tqdm(read_stanzas(args.stanzas), "score", unit=" stanzas", disable=None, leave=False))
    while batch := list(islice(stanzas, _BATCH)):
        for stanza, scores in zip(batch, score_stanzas(model, batch), strict=True):
            lines = list(map(write_line, stanza.lines))
            if args.json:
                print_json({"lines": lines, "metre": stanza.metre, "logprobs": scores})
                continue
            for line, line_scores in zip(lines, scores, strict=True):
                print(f"{sum(line_scores):8.2f}" if line_scores else f"{'-':>8}", line)
            print()
