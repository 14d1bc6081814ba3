"""The `tibetan_poem` task."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import torch
from fairseq.dataclass.configs import GenerationConfig
from fairseq.logging import metrics
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationTask
from torch import Tensor

from ..bleu import bleu2
from ..composing.model import model_of
from ..composing.poet import Poet
from ..composing.syllabary import Syllabary
from ..errors import InputError
from ..networks.decoder import TorchDecoder
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.fingerprint import fingerprints_in
from ..vocabulary.symbols import DICTIONARY_FILE, METRES, Vocabulary
from .config import TASK, TibetanPoemConfig, check_options
from .criterion import SyllableCrossEntropy
from .datasets import held_out_view, training_view
from .dictionary import PoemDictionary
from .generators import FairseqSearch, Hypotheses, OwnSearch, PoetSearch, no_answer
from .models import PoemModel
from .precision import has_bfloat16
from .typed import UNREADABLE_SOURCE, TypedText
from .views import TypedView, View

# With any of these set, only fairseq's own generator knows what is meant.
_FAIRSEQ_ONLY_FLAGS = "no_repeat_ngram_size diverse_beam_groups diversity_rate print_alignment lm_path".split()
_DEFAULT_FLAGS = asdict(GenerationConfig())


def _bleu2(meters: Any) -> float:
    """The paper's measure; fairseq's own "bleu" goes up to four syllables."""
    names = ("_bleu_counts", "_bleu_totals", "_bleu_sys_len", "_bleu_ref_len")
    return round(bleu2(*(meters[name].sum for name in names)), 2)


@register_task(TASK, dataclass=TibetanPoemConfig)
class TibetanPoemTask(TranslationTask):
    def __init__(self, cfg: TibetanPoemConfig, dictionary: PoemDictionary) -> None:
        super().__init__(cfg, dictionary, dictionary)
        self.vocabulary = dictionary.vocabulary
        self.models: list[Any] = []
        self.training_module = ""
        self.tokenizer: TypedText | None = None  # for BLEU in validation
        self.typed_text: TypedText | None = None
        self.typed_topic_search: Callable[[], PoetSearch] | None = None

    @classmethod
    def setup_task(cls, cfg: TibetanPoemConfig, **kwargs: Any) -> "TibetanPoemTask":
        path = Path(cfg.data) / DICTIONARY_FILE
        if not path.is_file():
            raise InputError(f"{path} is missing: make the folder with `tibpoem prepare`")
        check_options(cfg)
        task = cls(cfg, cls.load_dictionary(str(path)))
        if cfg.style and cfg.style not in task.vocabulary.styles:
            raise InputError(f"the data has no style {cfg.style!r}")
        return task

    @classmethod
    def load_dictionary(cls, filename: str) -> PoemDictionary:
        return PoemDictionary(Vocabulary.load(Path(filename)))

    @classmethod
    def build_dictionary(
        cls, filenames: Sequence[str], threshold: int = -1, nwords: int = -1, **unused: Any
    ) -> PoemDictionary:
        uses: Counter[str] = Counter()
        for filename in filenames:
            try:
                with Path(filename).open(encoding="utf-8") as rows:
                    for row in rows:
                        uses.update(row.split())
            except UnicodeDecodeError:
                raise InputError(f"{filename} is not UTF-8 text") from None
        uses = Counter(
            {symbol: count for symbol, count in uses.items() if count >= threshold or symbol.startswith("<")}
        )
        return PoemDictionary(Vocabulary.empty().extended(uses, nwords if nwords > 0 else None))

    @property
    def _are_ours(self) -> bool:
        return all(isinstance(model, PoemModel) for model in self.models)

    @property
    def _is_chain(self) -> bool:
        return self._are_ours and len({model.poem_module for model in self.models}) > 1

    @property
    def module(self) -> str:
        """The view in use: the one asked for, or else the one that the loaded checkpoints were trained on."""
        if self._is_chain:
            return "stanza"
        if self.training_module:
            return self.training_module
        if str(self.cfg.poem_module) != "auto":
            return str(self.cfg.poem_module)
        return self.models[0].poem_module if self.models and self._are_ours else "spm"

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super(TranslationTask, self).build_model(cfg, from_checkpoint)
        self.models.append(model)
        if isinstance(model, PoemModel) and not from_checkpoint:
            if self.module not in model.poem_modules:
                raise InputError(
                    f"this architecture trains with --poem-module {' or '.join(model.poem_modules)}, not {self.module}"
                )
            model.start_training(Path(self.cfg.data), self.vocabulary)
            self.training_module = self.module
        return model

    def build_criterion(self, cfg: Any, *args: Any, **kwargs: Any) -> Any:
        criterion = super().build_criterion(cfg, *args, **kwargs)
        if isinstance(criterion, SyllableCrossEntropy) and not self._are_ours:
            raise InputError("syllable_cross_entropy is for this plugin's architectures; use --criterion cross_entropy")
        if self.cfg.marks and not isinstance(criterion, SyllableCrossEntropy):
            raise InputError("--marks needs --criterion syllable_cross_entropy")
        return criterion

    def begin_epoch(self, epoch: int, model: Any) -> None:
        if self._are_ours:  # again, because --finetune-from-model brings another module's mark
            self.models[0].set_poem_module(self.training_module)

    def has_sharded_data(self, split: str) -> bool:
        return True  # makes fairseq load the training set anew, with that epoch's draw

    def load_dataset(self, split: str, epoch: int | None = None, task_cfg: Any = None, **unused: Any) -> None:
        if split == self.cfg.train_subset and task_cfg is None:
            view = training_view(self.cfg, self.vocabulary, self.module, epoch or 1)
        else:
            view = held_out_view(Path(self.cfg.data) / split, self.vocabulary, self.module)
        if not len(view):
            raise InputError(f"no stanza of {split} is left: raise --epoch-share or a weight, or lower --random-test")
        view.pads_left = not self._are_ours
        self.datasets[split] = view

    def train_step(self, sample: dict[str, Any], model: Any, criterion: Any, *args: Any, **kwargs: Any) -> Any:
        device = sample["target"].device
        precision = str(self.cfg.precision)
        if precision == "bfloat16" or (precision == "auto" and has_bfloat16(device)):
            criterion = torch.autocast(device.type, torch.bfloat16)(criterion)
        return super().train_step(sample, model, criterion, *args, **kwargs)

    def max_positions(self) -> None:
        return None

    def build_generator(self, models: list[Any], args: Any, **options: Any) -> Any:
        flags = Namespace(**{name: getattr(args, name, default) for name, default in _DEFAULT_FLAGS.items()})
        if flags.constraints or flags.match_source_len:
            raise InputError(
                "--constraints and --match-source-len cannot keep a metre; to fix words, use `tibpoem write --template`"
            )
        if min(flags.beam, flags.nbest) < 1 or not flags.temperature > 0:
            raise InputError("--beam and --nbest must be at least 1, and --temperature above 0")
        flags.max_len_a, flags.max_len_b = 0, LINES_IN_STANZA * METRES[-1] + 1  # the metre sets the length
        if flags.score_reference:
            return super().build_generator(models, flags, **options)
        if self._is_chain:
            return self._poet_search(models, flags.nbest)
        syllabary, lines = Syllabary(self.vocabulary), LINES_IN_STANZA if self.module == "stanza" else 1
        is_plain = all(getattr(flags, name) == _DEFAULT_FLAGS[name] for name in _FAIRSEQ_ONLY_FLAGS)
        is_plain &= (flags.sampling or flags.temperature == 1) and str(self.cfg.poem_search) == "auto"
        if not (is_plain and len(models) == 1 and self._are_ours):
            return FairseqSearch(super().build_generator(models, flags, **options), syllabary, lines)
        if self.module == "stanza":
            self.typed_topic_search = cache(lambda: self._poet_search(models, flags.nbest))
        return OwnSearch(TorchDecoder(models[0].network), syllabary, lines, flags, self.cfg.seed)

    def _poet_search(self, models: list[PoemModel], poems: int) -> PoetSearch:
        decoders = {model.poem_module: TorchDecoder(model.network) for model in models}
        poet = Poet(model_of(decoders, self.vocabulary, own_lines=fingerprints_in(Path(self.cfg.data))))
        return PoetSearch(poet, self.tgt_dict, poems, self.cfg.seed)

    def valid_step(self, sample: dict[str, Any], model: Any, criterion: Any) -> Any:
        if self.cfg.eval_bleu and not self.tokenizer:  # now, when it is known which module a checkpoint holds
            self.tokenizer = self.build_tokenizer(None)
            self.sequence_generator = self.build_generator(
                self.models, Namespace(**json.loads(self.cfg.eval_bleu_args))
            )
        with torch.compiler.set_stance("force_eager"):  # compiling for so few batches would not pay
            return super().valid_step(sample, model, criterion)

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        if any("_bleu_sys_len" in output for output in logging_outputs):
            metrics.log_derived("bleu2", _bleu2)

    def build_tokenizer(self, args: Any) -> TypedText:
        self.typed_text = TypedText(self.tgt_dict, self.module, self.cfg.metre, self.cfg.style)
        return self.typed_text

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[Tensor], list[int]]:
        typed_text = self.typed_text or self.build_tokenizer(None)
        sources = [torch.tensor(typed_text.source(line)) for line in lines]
        return sources, list(map(len, sources))

    def build_dataset_for_inference(self, src_tokens: list[Tensor], src_lengths: list[int], **unused: Any) -> View:
        view = TypedView(src_tokens)
        view.pads_left = not self._are_ours
        return view

    def inference_step(
        self,
        generator: Any,
        models: Any,
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
        constraints: Tensor | None = None,
    ) -> Hypotheses:
        if "target" in sample:
            return super().inference_step(generator, models, sample, prefix_tokens, constraints)
        if self.typed_topic_search:
            generator = self.typed_topic_search()
        is_readable = (sample["net_input"]["src_tokens"] != UNREADABLE_SOURCE[0]).all(1)
        readable = {"net_input": {name: tensor[is_readable] for name, tensor in sample["net_input"].items()}}
        answers = iter(super().inference_step(generator, models, readable) if is_readable.any() else ())
        return [next(answers) if answered else no_answer() for answered in is_readable.tolist()]
