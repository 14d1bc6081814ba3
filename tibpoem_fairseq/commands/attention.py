"""Write a poem, or take one as a template, and draw its attention weights."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from .common import add_model_option
from .write import add_request_options, read_request

_FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=", ".join(_FORMATS))
    add_model_option(parser, "gtpm")
    add_request_options(parser)


def run(args: Namespace) -> None:
    kind = args.output.suffix.lower().lstrip(".")
    if kind not in _FORMATS:
        raise InputError(f"the picture's name must end in one of .{', .'.join(_FORMATS)}, as {args.output} does not")

    from ..atomic import new_file
    from ..composing.folder import load_model
    from ..composing.poet import Poet
    from ..evaluation.attention import attention_panels, draw_attention

    poet = Poet(args.model, args.device)
    (poem,) = next(poet.write_all([read_request(args)]))
    with new_file(args.output, filter(None, [args.template_file])) as path:
        draw_attention(attention_panels(load_model(args.model, "cpu"), poem)).savefig(path, format=kind)
    print(poem)
