"""Make a folder for --model from fairseq checkpoints (one stanza model, or WPM, SPM and CPM), or from another folder."""

import logging
import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from ..composing.model import Model
    from ..prosody.stanza import Stanza

logger = logging.getLogger(__name__)
_COSTS = ("near_copy_cost", "stock_cost", "obvious_cost")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoints", type=Path, nargs="+", metavar="CHECKPOINT")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--data", type=Path, metavar="data-bin/NAME", help="where the training data is now, if it has moved")
    add("--int8", action="store_true", help="store weights in a quarter of the space, and run them faster")
    add("--calibrate", action="store_true", help="fit a stanza model's confidence to the validation set")
    add("--marks", type=Path, metavar="STANZAS.jsonl", help="stanzas marked for sense, to fit the ranker to")
    add("--default-style", metavar="NAME")
    add("--metres", type=int, nargs="+", metavar="N", help="those to offer (all that the data has)")
    add("--temperatures", type=float, nargs=3, metavar="X", help="of sampling, at each --effort (0.7 0.7 0.7)")
    add("--samples", type=int, nargs=3, metavar="N", help="lines to choose from, at each --effort (2 12 64)")
    add("--near-copy-cost", type=float, metavar="X", help="of a line that is one syllable from a precedent (0)")
    add("--stock-cost", type=float, metavar="X", help="of a line that is all stock phrases (0)")
    add("--obvious-cost", type=float, metavar="X", help="times a line's probability (0)")
    add("--exemplary", action="store_true", help="trust the training stanzas' spelling, and keep their precedents")
    add("--no-fingerprint", action="store_true", help="leave out the training lines' fingerprint")


def _load(args: Namespace) -> tuple["Model", Path | None]:
    if len(args.checkpoints) == 1 and args.checkpoints[0].is_dir():
        from ..composing.folder import load_model

        return load_model(args.checkpoints[0], "cpu"), args.data
    from ..plugin.export import model_from_checkpoints

    return model_from_checkpoints(args.checkpoints, args.data)


def _given(**values: object) -> dict:
    return {name: value for name, value in values.items() if value is not None}


def _take_as_examples(model: "Model", stanzas: list["Stanza"]) -> None:
    from ..composing.precedents import Precedents
    from ..composing.syllabary import repeated_syllables

    model.own_syllables = repeated_syllables(line for stanza in stanzas for line in stanza.lines)
    model.precedents = Precedents.of((model.source_of(one), model.vocabulary.encode(one.beats)) for one in stanzas)


def run(args: Namespace) -> None:
    os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")  # or tracing an LSTM prints pages of harmless warnings
    from ..atomic import new_folder
    from ..composing.saving import save_model
    from ..documents.stanza_file import read_stanzas

    model, data = _load(args)
    by_effort = {name: tuple(values) for name in ("temperatures", "samples") if (values := getattr(args, name))}
    search: dict = by_effort | _given(**{name: getattr(args, name) for name in _COSTS})
    settings = replace(model.settings, **search)
    model = replace(model, settings=settings, **_given(default_style=args.default_style, metres=args.metres))
    if args.no_fingerprint:
        model.own_lines = []
    if not data and (args.calibrate or args.exemplary):
        raise InputError("name the folder that the model was trained on with --data")
    if data and args.exemplary:
        _take_as_examples(model, list(read_stanzas(data / "train.jsonl")))
    if data and args.calibrate:
        from ..evaluation.calibration import calibrate

        for name, scale in calibrate(model, list(read_stanzas(data / "valid.jsonl"))).items():
            logger.info("scaled %s by %.2f", name, scale)
    if args.marks:
        from ..documents.marks import read_marks
        from ..evaluation.ranking import fit_ranker

        model.ranker = fit_ranker(model, read_marks(args.marks))
    with new_folder(args.output, filter(None, [*args.checkpoints, data, args.marks])) as folder:
        save_model(model, folder, args.int8)
    logger.info("wrote %s to %s", ", ".join(model.decoders), args.output)
