"""What a user asks for, checked and read into syllables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral

from ..errors import InputError
from ..prosody.forms import TemplateRow, read_acrostic, read_template
from ..prosody.metre import LINES_IN_STANZA, commonest_metre
from ..script.lines import Line
from ..vocabulary.rows import MOST_TOPICS
from ..words.reading import Reading, read_name, read_topics
from .model import EFFORTS, Model

USUAL_METRE = 7
MOST_STANZAS = 50
MOST_CHARACTERS = 20_000
ANY_STYLE = "any"
LARGEST_NUMBER = 2**128


@dataclass(frozen=True)
class Request:
    """A poem to write. Text may be Tibetan or Wylie, and topics English or Chinese; see `docs/writing.md`."""

    topics: Sequence[str] | str = ()
    metre: int | None = None
    style: str | None = None
    template: str | None = None
    acrostic: str | None = None
    weave: str | None = None
    stanzas: int | None = None
    seed: int | None = None
    occasion: str | None = None
    effort: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Brief:
    topics: list[Line]
    metre: int
    style: str
    template: list[TemplateRow]
    acrostic: Line
    acrostic_is_letters: bool
    name: Line
    stanzas: int
    occasion: str
    effort: int  # its place in `EFFORTS`
    kind: str = ""  # of the topic, where the model is to go by that
    avoided: frozenset[Line] = frozenset()  # lines of other poems for the same request
    readings: Sequence[Reading] = ()  # of the topics, then of the name


def _listed(values: Sequence[object]) -> str:
    return ", ".join(map(str, values))


def _metre(request: Request, template: list[TemplateRow], model: Model) -> int:
    whole_lines = [row.pieces for row in template if row.is_whole]
    if request.metre is not None:
        metre, origin = request.metre, ""
    elif whole_lines:
        metre, origin = commonest_metre(whole_lines), ", which the template's whole lines have"
    else:
        longest = max((len(row.pieces) for row in template), default=0)
        return min(model.metres, key=lambda metre: (metre < longest, metre % 2 == 0, abs(metre - USUAL_METRE)))
    if metre not in model.metres:
        raise InputError(f"this model does not write a metre of {metre}{origin}; it writes {_listed(model.metres)}")
    return metre


def _style(request: Request, model: Model) -> str:
    if request.style == ANY_STYLE:
        return ""
    if request.style and request.style not in model.styles:
        known = f"it has: {_listed([*model.styles, ANY_STYLE])}" if model.styles else "it has no styles"
        raise InputError(f"this model has no style {request.style!r}; {known}")
    return request.style or model.default_style


def _occasion(request: Request, model: Model) -> str:
    if request.occasion and request.occasion not in model.occasions:
        known = f"it has: {_listed(model.occasions)}" if model.occasions else "it was taught none"
        raise InputError(f"this model has no occasion {request.occasion!r}; {known}")
    return request.occasion or ""


def _effort(request: Request) -> int:
    if request.effort and request.effort not in EFFORTS:
        raise InputError(f"the effort is one of {_listed(EFFORTS)}, not {request.effort!r}")
    return EFFORTS.index(request.effort or "normal")


def check_whole_number(name: str, value: object) -> None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if value is not None and abs(int(value)) > LARGEST_NUMBER:
        raise InputError(f"{name} is too large")


def _check_types(request: Request) -> None:
    for name in ("metre", "stanzas", "seed"):
        check_whole_number(name, getattr(request, name))
    for name in ("style", "template", "acrostic", "weave", "occasion", "effort", "language"):
        if not isinstance(value := getattr(request, name), str | None):
            raise InputError(f"{name} must be text, not {value!r}")
    if not isinstance(request.topics, Iterable) or not all(isinstance(topic, str) for topic in request.topics):
        raise InputError(f"topics must be text, not {request.topics!r}")


def _stanzas(request: Request, lines_needed: int) -> int:
    needed = max(-(-lines_needed // LINES_IN_STANZA), 1)
    stanzas = needed if request.stanzas is None else request.stanzas
    if not 1 <= stanzas <= MOST_STANZAS:
        raise InputError(f"a poem has 1 to {MOST_STANZAS} stanzas, not {stanzas}")
    if stanzas < needed:
        raise InputError(
            f"the template or acrostic has {lines_needed} lines, which need {needed} stanzas, not {stanzas}"
        )
    return stanzas


def read_request(request: Request, model: Model) -> Brief:
    _check_types(request)
    typed_topics = [request.topics] if isinstance(request.topics, str) else list(request.topics)
    if (
        sum(len(text or "") for text in (*typed_topics, request.template, request.acrostic, request.weave))
        > MOST_CHARACTERS
    ):
        raise InputError(f"the request is longer than {MOST_CHARACTERS:,} characters")
    if request.seed is not None and request.seed < 0:
        raise InputError(f"a seed cannot be negative, as {request.seed} is")
    readings = read_topics(typed_topics, request.language)
    topics = [reading.syllables for reading in readings]
    name = [read_name(request.weave, request.language)] if request.weave else []
    if len(topics) > MOST_TOPICS:
        raise InputError(f"a poem takes at most {MOST_TOPICS} topics, not {len(topics)}")
    template = read_template(request.template or "")
    acrostic, is_letters = read_acrostic(request.acrostic) if request.acrostic else ((), False)
    style = _style(request, model)
    is_plain = len(topics) == 1 and style == model.default_style and not request.occasion
    return Brief(
        topics,
        _metre(request, template, model),
        style,
        template,
        acrostic,
        is_letters,
        name[0].syllables if name else (),
        _stanzas(request, max(len(template), len(acrostic))),
        _occasion(request, model),
        _effort(request),
        kind=model.kind_for(topics[0]) if is_plain else "",
        readings=(*readings, *name),
    )
