"""Teach a model the manner of your own books, and leave a folder for --model."""

import logging
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .common import add_json_option, add_model_option, print_json
from .extract import extract
from .fairseq_calls import binarise, run_fairseq

if TYPE_CHECKING:
    from ..composing.model import Model

logger = logging.getLogger(__name__)
_FEWEST_STANZAS = 20
_HELD_OUT_SHARE = 0.1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help="books, folders or archives, as for extract"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add_model_option(parser, with_device=False)
    parser.add_argument(
        "--max-epochs", type=int, default=12, metavar="N", help="it stops sooner when it starts to overfit"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    add_json_option(parser)


def _train(base: "Model", args: Namespace, data: Path, checkpoints: Path) -> None:
    from ..composing.folder import model_folder
    from ..networks.decoder import networks_of

    config = asdict(networks_of(base.decoders)["stanza"].config) | {"dropout": 0.1}
    sizes = [part for name, value in config.items() for part in (f"--{name.replace('_', '-')}", value)]
    run_fairseq(
        "train", data, "--poem-module", "stanza", "--arch", "stanza_transformer", *sizes,
        "--start-from", model_folder(args.model).resolve(), "--style-share", 0, "--precision", "auto",
        "--criterion", "syllable_cross_entropy", "--optimizer", "adam", "--lr", 4e-4, "--clip-norm", 1,
        "--max-tokens", 1024, "--required-batch-size-multiple", 1, "--num-workers", 0, "--seed", args.seed,
        "--max-epoch", args.max_epochs, "--patience", 1, "--distributed-world-size", 1,
        "--save-dir", checkpoints, "--no-epoch-checkpoints", "--no-last-checkpoints", "--no-save-optimizer-state",
        "--log-format", "simple", "--log-interval", 20,
    )  # fmt: skip


def run(args: Namespace) -> int:
    from collections import Counter

    from ..atomic import new_folder
    from ..composing.folder import load_model, model_folder
    from ..composing.saving import save_model
    from ..composing.syllabary import repeated_syllables
    from ..documents.stanza_file import read_stanzas
    from ..evaluation.perplexity import paired_perplexities
    from ..networks.decoder import networks_of
    from ..preparation.prepare import Options, write_text_files
    from ..preparation.regular import load_regular
    from ..preparation.split import make_splits
    from ..vocabulary.fingerprint import Fingerprint, hash_lines
    from ..vocabulary.lexicon import shipped_lexicon

    base = load_model(args.model, "cpu")
    if "stanza" not in base.decoders:
        raise InputError("only a whole-stanza model, such as the default, can be fine-tuned this way")
    if args.max_epochs < 1 or args.seed < 0:
        raise InputError("--max-epochs must be at least 1, and --seed at least 0")
    with (
        new_folder(args.output, [*args.paths, model_folder(args.model)]) as folder,
        tempfile.TemporaryDirectory(
            dir=folder.parent
        ) as scratch,  # where the next run clears up, if this one is killed
    ):
        data, stanza_file = Path(scratch), Path(scratch, "stanzas.jsonl")
        failures = extract(args.paths, stanza_file)
        lines = [line for stanza in read_stanzas(stanza_file) for line in stanza.lines]
        if len(lines) < 4 * _FEWEST_STANZAS:
            raise InputError(f"{len(lines) // 4} stanzas were found; fine-tuning needs at least {_FEWEST_STANZAS}")
        splits = make_splits(load_regular(stanza_file), {}, args.seed, ("valid",), _HELD_OUT_SHARE)
        write_text_files(splits, data, Options([], vectors=False, seed=args.seed), (base.vocabulary, shipped_lexicon()))
        binarise(data, list(splits), workers=1)
        _train(base, args, data, data / "checkpoints")

        from ..plugin.export import model_from_checkpoints
        from ..plugin.starting import start_from_model

        metres = Counter(stanza.metre for stanza in splits["train"])
        tuned = replace(
            model_from_checkpoints([data / "checkpoints" / "checkpoint_best.pt"])[0],
            settings=base.settings,
            ranker=base.ranker,
            precedents=base.precedents,
            metres=sorted({*base.metres, *(metre for metre, count in metres.items() if count >= _FEWEST_STANZAS)}),
            own_lines=[*base.own_lines, Fingerprint.of([hash_lines(lines)])],
            own_syllables=sorted({*base.own_syllables, *repeated_syllables(lines)}),
        )
        before, after = paired_perplexities([base, tuned], splits["valid"])
        if after > before:
            logger.warning("training only made the held-out verse less likely, so the weights are left as they were")
            start_from_model(networks_of(tuned.decoders)["stanza"], tuned.vocabulary, base)
            before, after = paired_perplexities([base, tuned], splits["valid"])
        save_model(tuned, folder, int8=True)
    counts = {
        "stanzas": len(splits["train"]),
        "held_out": len(splits["valid"]),
        "new_syllables": len(tuned.vocabulary) - len(base.vocabulary),
    }
    if args.json:
        print_json(counts | {"perplexity_before": before, "perplexity_after": after})
    else:
        print(
            "Trained on {stanzas} stanzas, with {new_syllables} new syllables, and held out {held_out}.".format(
                **counts
            )
        )
        print(f"Held-out perplexity: {before:.1f} before, {after:.1f} after.")
    return int(failures > 0)
