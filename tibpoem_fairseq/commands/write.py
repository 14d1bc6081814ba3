"""Write a poem."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .common import add_json_option, add_language_option, add_model_option, print_json, show_readings

if TYPE_CHECKING:
    from ..composing.poet import Poem, Poet
    from ..composing.request import Request


def add_request_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "topics", nargs="*", metavar="TOPIC", help="up to four words, in Tibetan, Wylie, English or Chinese"
    )
    add_language_option(parser)
    parser.add_argument("--metre", "--meter", type=int, metavar="N", help="syllables a line (7, or the template's)")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same poem")
    parser.add_argument("--style", metavar="NAME", help="lyric, folk, saying, praise, prayer, song, poetic, …, or any")
    parser.add_argument(
        "--occasion",
        metavar="NAME",
        help="new-year, wedding, long-life, birthday, condolence, dedication, thanks, farewell or welcome",
    )
    parser.add_argument(
        "--effort", choices=("quick", "normal", "best"), help="more takes longer, and more often makes sense"
    )
    template = parser.add_mutually_exclusive_group()
    template.add_argument(
        "--template", metavar="TEXT", help="a row a line: _ is an open syllable, * the rest of the line"
    )
    template.add_argument("--template-file", type=Path, metavar="FILE", help="the same, from a file")
    parser.add_argument("--acrostic", metavar="TEXT", help="the syllables or letters that start the lines, or ka-bshad")
    parser.add_argument("--weave", metavar="NAME", help="a name to work through the poem")
    parser.add_argument("--stanzas", type=int, metavar="N", help="how many stanzas")


def add_arguments(parser: ArgumentParser) -> None:
    add_request_options(parser)
    parser.add_argument("-n", type=int, default=1, metavar="N", help="how many different poems")
    add_model_option(parser)
    parser.add_argument("--topics-file", type=Path, metavar="FILE", help="a row of topics for each poem")
    parser.add_argument("--wylie", action="store_true", help="add each line in Wylie")
    parser.add_argument("--pronunciation", action="store_true", help="add each line's pronunciation")
    parser.add_argument("--gloss", action="store_true", help="add each word's meaning")
    add_json_option(parser)


def _read_file(path: Path) -> str:
    from ..documents.limits import TOPICS_BYTES
    from ..documents.text import read_document

    return read_document(path, TOPICS_BYTES)


def read_request(args: Namespace) -> "Request":
    from ..composing.request import Request

    template = _read_file(args.template_file) if args.template_file else args.template
    if args.template_file and not template.strip():
        raise InputError(f"{args.template_file} is empty; for a poem with every line open, leave the template out")
    return Request(
        args.topics,
        args.metre,
        args.style,
        template,
        args.acrostic,
        args.weave,
        args.stanzas,
        args.seed,
        args.occasion,
        args.effort,
        args.language,
    )


def _requests(args: Namespace, poet: "Poet") -> Iterator["Request"]:
    from ..documents.topics_file import read_topic_rows

    request = read_request(args)
    if not args.topics_file:
        yield request
        return
    poet.read(request)
    for at, (number, row) in enumerate(read_topic_rows(args.topics_file).items()):
        own = replace(request, topics=[*args.topics, row], seed=None if args.seed is None else args.seed + at * args.n)
        try:
            poet.read(own)
        except InputError as error:
            raise InputError(f"{args.topics_file}, row {number}: {error}") from None
        yield own


def _show(poem: "Poem", args: Namespace) -> None:
    from ..words.glossing import write_glosses

    readings = {name: getattr(poem, name) for name in ("wylie", "pronunciation") if getattr(args, name)}
    if args.json:
        if translated := [reading.to_dict() for reading in poem.readings if reading.language != "bo"]:
            readings["readings"] = translated
        if args.gloss:
            readings["gloss"] = [[word.to_dict() for word in line] for line in poem.gloss]
        print_json(poem.to_dict() | readings)
        return
    if args.gloss:
        language = args.language or next((reading.language for reading in poem.readings), "en")
        readings["gloss"] = ["  " + write_glosses(line, language) for line in poem.gloss]
    for number, rows in enumerate(zip(poem.lines, *readings.values(), strict=True)):
        print("\n" * (number > 0 and number % 4 == 0) + "\n".join(rows))


def run(args: Namespace) -> None:
    from ..composing.poet import Poet

    poet = Poet(args.model, args.device)
    requests = list(_requests(args, poet))  # every row is checked before any is written
    if not requests:
        raise InputError(f"{args.topics_file} has no topics")
    show_readings(dict.fromkeys(reading for request in requests for reading in poet.read(request).readings))
    for number, poem in enumerate(poem for poems in poet.write_all(requests, args.n) for poem in poems):
        if number and not args.json:
            print("\n" * (len(poem.lines) > 4))
        _show(poem, args)
        if args.seed is None and not args.json and sys.stderr.isatty():
            print(f"(--seed {poem.seed})", file=sys.stderr)
