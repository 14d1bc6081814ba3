"""Make a folder that fairseq-train can read from a stanza file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from .fairseq_calls import binarise


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stanzas", type=Path, metavar="STANZAS.jsonl")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="data-bin/NAME")
    parser.add_argument("--valid", type=Path, metavar="FILE", help="validation stanzas (some works are held out)")
    parser.add_argument("--test", type=Path, metavar="FILE", help="test stanzas (likewise)")
    parser.add_argument("--styles", type=Path, metavar="FILE", help="rules that name styles, as in examples/styles.tsv")
    parser.add_argument("--syllables", type=int, default=6000, metavar="N", help="size of the vocabulary (%(default)s)")
    parser.add_argument("--no-vectors", action="store_true", help="skip Word2Vec")
    parser.add_argument("--seed", type=int, default=1, metavar="N")


def run(args: Namespace) -> None:
    import gc

    from ..atomic import new_folder
    from ..extraction.harvest import usable_cores
    from ..preparation.prepare import Options, write_text_files
    from ..preparation.regular import load_regular
    from ..preparation.split import make_splits
    from ..preparation.styles import read_style_rules

    if args.syllables < 1 or args.seed < 0:
        raise InputError("--syllables must be at least 1, and --seed at least 0")
    options = Options(
        read_style_rules(args.styles) if args.styles else [], args.syllables, not args.no_vectors, args.seed
    )
    given = {name: path for name, path in (("valid", args.valid), ("test", args.test)) if path}
    inputs = filter(None, (args.stanzas, args.valid, args.test, args.styles))
    gc.disable()  # millions of tuples and no cycles: the collector would only rescan them
    try:
        with new_folder(args.output, inputs) as folder:
            splits = make_splits(
                load_regular(args.stanzas), {name: load_regular(path) for name, path in given.items()}, args.seed
            )
            write_text_files(splits, folder, options)
            binarise(folder, list(splits), usable_cores() if len(splits["train"]) > 20_000 else 1)
    finally:
        gc.enable()
