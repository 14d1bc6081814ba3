"""Make a folder for --model from fairseq checkpoints: one stanza model, or WPM, SPM and CPM."""

import logging
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("checkpoints", type=Path, nargs="+", metavar="CHECKPOINT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--data", type=Path, metavar="data-bin/NAME", help="where the training data is now, if it has moved"
    )
    parser.add_argument("--int8", action="store_true", help="store weights in a quarter of the space")
    parser.add_argument(
        "--calibrate", action="store_true", help="fit a stanza model's confidence to the validation set"
    )
    parser.add_argument("--default-style", default="", metavar="NAME")
    parser.add_argument(
        "--metres", type=int, nargs="+", default=[], metavar="N", help="those to offer (all that the data has)"
    )
    parser.add_argument("--no-fingerprint", action="store_true", help="leave out the training lines' fingerprint")


def run(args: Namespace) -> None:
    from ..atomic import new_folder
    from ..plugin.export import model_from_checkpoints

    model, data = model_from_checkpoints(args.checkpoints, args.data)
    own_lines = [] if args.no_fingerprint else model.own_lines
    model = replace(model, default_style=args.default_style, metres=args.metres, own_lines=own_lines)
    if args.calibrate:
        from ..documents.stanza_file import read_stanzas
        from ..evaluation.calibration import calibrate

        for name, scale in calibrate(model, list(read_stanzas(data / "valid.jsonl"))).items():
            logger.info("scaled %s by %.2f", name, scale)
    with new_folder(args.output, [*args.checkpoints, data]) as folder:
        model.save(folder, args.int8)
    logger.info("wrote %s to %s", ", ".join(model.networks), args.output)
