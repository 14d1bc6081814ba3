"""The options of the `tibetan_poem` task."""

import json
from dataclasses import dataclass

from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from omegaconf import II, MISSING

from ..errors import InputError
from ..networks.options import option
from ..vocabulary.rows import MODULES
from ..vocabulary.symbols import METRES
from .views import Hints

TASK = "tibetan_poem"
POEM_MODULES = ChoiceEnum(["auto", *MODULES])
PRECISIONS = ChoiceEnum(["float32", "bfloat16", "auto"])
SEARCHES = ChoiceEnum(["auto", "fairseq"])


@dataclass
class TibetanPoemConfig(FairseqDataclass):
    data: str = option(MISSING, "a folder made by `tibpoem prepare`")
    poem_module: POEM_MODULES = option("auto", "the view; auto is the checkpoint's, else spm or stanza")  # type: ignore[valid-type]

    style_weights: str = option("", "how often styles are seen, as in song=2,tantra=0.3; others weigh 1")
    late_style_weights: str = option("", "the weights from --late-epoch on")
    late_epoch: int = option(0, "the first epoch with the late weights; 0 for never")
    epoch_share: float = option(1.0, "the part of a pass over the data that counts as an epoch")
    random_test: int = option(0, "how many training stanzas, drawn at random, to leave out")
    style_share: float = option(Hints.style, "share of training stanzas given their style")
    topic_share: float = option(Hints.topics, "share of training stanzas given topics")
    all_topics: bool = option(Hints.all_topics, "give such a stanza every one of its topics, not a few drawn at random")
    template_share: float = option(Hints.template, "share of training stanzas with syllables fixed ahead")
    previous_share: float = option(Hints.previous, "share of training stanzas that come after the one before them")
    prose_weight: float = option(0.0, "how often a passage of prose is seen, where a stanza is seen once")
    rehearse: str = option("", "the data folder that the model first learnt from, to mix some of its stanzas in")
    rehearse_ratio: float = option(1.0, "how many of those for each stanza of the data")
    marks: str = option("", "stanzas marked for sense, a file or a folder, from which to learn to judge lines")
    marks_weight: float = option(1.0, "how often one of those is seen, where a stanza is seen once")
    precision: PRECISIONS = option("float32", "of the matrix products; auto is bfloat16 where the hardware has it")  # type: ignore[valid-type]

    poem_search: SEARCHES = option("auto", "fairseq to decode with its SequenceGenerator even where ours would do")  # type: ignore[valid-type]
    metre: int = option(0, "in fairseq-interactive, the metre to write; 0 for the input line's, or 7 after a topic")
    style: str = option("", "in fairseq-interactive, the style to write")

    eval_bleu: bool = option(False, "report BLEU-4 as bleu and BLEU-2 as bleu2 in validation")
    eval_bleu_args: str = option("{}", 'generation options for that, as JSON: {"beam": 4}')
    eval_bleu_print_samples: bool = option(False, "print a hypothesis from each validation batch")
    eval_bleu_remove_bpe: str = option("none", "leave as it is: tokens are syllables")
    eval_tokenized_bleu: bool = option(True, "always on: tokens are syllables")

    seed: int = II("common.seed")
    train_subset: str = II("dataset.train_subset")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check_options(cfg: TibetanPoemConfig) -> None:
    if cfg.metre and cfg.metre not in METRES:
        raise InputError(f"--metre must be {METRES[0]} to {METRES[-1]}, not {cfg.metre}")
    for name in ("style_share", "topic_share", "template_share", "previous_share"):
        if not 0 <= getattr(cfg, name) <= 1:
            raise InputError(f"{_flag(name)} must be 0 to 1, not {getattr(cfg, name)}")
    for name in ("epoch_share", "late_epoch", "random_test", "prose_weight", "rehearse_ratio", "marks_weight"):
        if not 0 <= getattr(cfg, name) < float("inf"):
            raise InputError(f"{_flag(name)} must be a number from 0 up, not {getattr(cfg, name)}")
    try:
        dict(**json.loads(cfg.eval_bleu_args))
    except (ValueError, TypeError):
        raise InputError('--eval-bleu-args must be a JSON object, such as {"beam": 4}') from None
