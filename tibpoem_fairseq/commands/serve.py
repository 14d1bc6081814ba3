"""Open the writing studio in a browser."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .common import add_model_option


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="%(default)s; 0 for any that is free")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (this computer only)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--library", type=Path, metavar="LIBRARY", help="made by index: verse to show beside the poem")
    add_model_option(parser)


def run(args: Namespace) -> None:
    from ..composing.poet import Poet
    from ..library.database import check_library
    from ..web.server import serve

    if args.library:
        check_library(args.library)
    serve(Poet(args.model, args.device), args.host, args.port, not args.no_browser, args.library)
