"""Look up a word's meanings and poetic synonyms."""

from argparse import ArgumentParser, Namespace
from itertools import groupby
from typing import TYPE_CHECKING

from .common import add_json_option, add_language_option, print_json

if TYPE_CHECKING:
    from ..words.synonyms import Entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="+", metavar="WORD", help="in Tibetan, Wylie, English or Chinese")
    parser.add_argument("--syllables", type=int, metavar="N", help="only the synonyms of this length")
    add_language_option(parser)
    add_json_option(parser)


def _show(entry: "Entry", length: int | None) -> None:
    from ..script.lines import syllables
    from ..script.wylie import to_wylie

    print(f"{entry.word} ({to_wylie(syllables(entry.word))})")
    for sense in entry.senses:
        stems = ", ".join(f"{tense} {stem}" for tense, stem in sense.stems.items())
        print(f"  {sense.part_of_speech}: {sense.english}; {sense.chinese}" + f" ({stems})" * bool(stems))
    for count, names in groupby(entry.synonyms, lambda name: length or len(syllables(name))):
        print(f"  synonyms of {count} syllable{'s' * (count > 1)}: {', '.join(names)}")


def run(args: Namespace) -> None:
    from ..words.synonyms import look_up

    entries = look_up(args.word, args.syllables, args.language)
    for entry in entries:
        if args.json:
            print_json(entry.to_dict())
        else:
            _show(entry, args.syllables)
    if not args.json:
        missing = f"No synonyms of {args.syllables} syllables. " * bool(args.syllables and not entries[0].synonyms)
        print(f"{missing}The meanings and synonyms are model-written.")
