"""Make a folder that fairseq-train can read from a stanza file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .fairseq_calls import binarise

if TYPE_CHECKING:
    from ..vocabulary.lexicon import Lexicon
    from ..vocabulary.symbols import Vocabulary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stanzas", type=Path, metavar="STANZAS.jsonl")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="data-bin/NAME")
    parser.add_argument("--valid", type=Path, metavar="FILE", help="validation stanzas (some works are held out)")
    parser.add_argument("--test", type=Path, metavar="FILE", help="test stanzas (likewise)")
    parser.add_argument("--styles", type=Path, metavar="FILE", help="rules that name styles, as in examples/styles.tsv")
    parser.add_argument(
        "--prose", type=Path, nargs="+", default=[], metavar="PATH", help="books to take prose from too"
    )
    parser.add_argument(
        "--like", metavar="NAME|DIR", help="a model or data folder whose dictionary and words to extend"
    )
    parser.add_argument(
        "--syllables", type=int, default=6000, metavar="N", help="how many the dictionary gains (%(default)s)"
    )
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="labelled stanzas, from which to weigh all the text"
    )
    parser.add_argument("--no-vectors", action="store_true", help="skip Word2Vec")
    parser.add_argument("--seed", type=int, default=1, metavar="N")


def _dictionary_and_words(name: str) -> tuple["Vocabulary", "Lexicon"]:
    from ..composing.folder import model_folder
    from ..vocabulary.lexicon import LEXICON_FILE, Lexicon, shipped_lexicon
    from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary

    folder = Path(name) if Path(name, DICTIONARY_FILE).is_file() else model_folder(name)
    words = folder / LEXICON_FILE
    return Vocabulary.load(folder / DICTIONARY_FILE), Lexicon.load(words) if words.is_file() else shipped_lexicon()


def run(args: Namespace) -> None:
    import gc

    from ..atomic import new_folder
    from ..cores import usable_cores
    from ..preparation.prepare import Options, write_text_files
    from ..preparation.regular import load_regular
    from ..preparation.split import make_splits
    from ..preparation.styles import read_style_rules
    from ..preparation.worth import Worth, read_labels

    if args.syllables < (not args.like) or args.seed < 0:
        raise InputError("--syllables must be at least 1, or 0 with --like, and --seed at least 0")
    options = Options(
        read_style_rules(args.styles) if args.styles else [], args.syllables, not args.no_vectors, args.seed, args.prose
    )
    given = {name: path for name, path in (("valid", args.valid), ("test", args.test)) if path}
    inputs = filter(None, (args.stanzas, args.valid, args.test, args.styles, args.labels, *args.prose))
    base = _dictionary_and_words(args.like) if args.like else None
    gc.disable()  # millions of tuples and no cycles: the collector would only rescan them
    try:
        with new_folder(args.output, inputs) as folder:
            stanzas = load_regular(args.stanzas)
            if args.labels:
                options.worth = Worth(read_labels(args.labels), (stanza.lines for stanza in stanzas))
            splits = make_splits(stanzas, {name: load_regular(path) for name, path in given.items()}, args.seed)
            write_text_files(splits, folder, options, base)
            binarise(folder, list(splits), usable_cores() if len(splits["train"]) > 20_000 else 1)
    finally:
        gc.enable()
