"""Open the writing studio in a browser."""

from argparse import ArgumentParser, Namespace

from .common import add_model_option


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="%(default)s; 0 for any that is free")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (this computer only)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_model_option(parser)


def run(args: Namespace) -> None:
    from ..composing.poet import Poet
    from ..web.server import serve

    serve(Poet(args.model, args.device), args.host, args.port, open_browser=not args.no_browser)
