"""What each word of a line means there. Where grammar does not rule a sense out, it is shown too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..script.lines import Line, write_word
from ..script.syllable import final_letter
from ..script.typed import read_line
from .glossary import Sense, senses_of
from .segmenting import NEGATIONS, Piece, has_kind, segment

_MOST_SENSES = 3
_PREDICATES = ("verb", "adjective")
_FREE_FORMS = {"འི": "ཡི", "ར": "རུ", "ས": "ཡིས", "འང": "ཡང", "འོ": "འོ", "འམ": "འམ"}  # of the fused particles
_GENITIVES = ("གི", "ཀྱི", "གྱི", "ཡི")
_AFTER_VERBS = ("ཅིང", "ཞིང", "ཤིང", "ཏེ", "སྟེ", "གིན", "ཀྱིན", "གྱིན")
_AFTER_COMMANDS = ("ཅིག", "ཞིག", "ཤིག", "དང")
_MAY_OPEN_A_FOOT = ("ལ", "ཞིག", "ཤིག", "ན", "ནས", "ལས", "ཅིག")  # in loose verse; each is also a word
# Particles that are also words, and the last letters after which they can be particles.
_ONLY_AFTER = {"སུ": ("ས",), "ཤིང": ("ས",), "ཤིག": ("ས",), "རུ": ("",), "ཞིང": ("ང", "ན", "མ", "ར", "ལ", "")}


@dataclass(frozen=True)
class Gloss:
    syllables: Line
    senses: tuple[Sense, ...]  # empty where the word is not known
    particle: Sense | None = None  # one that is fused to the word, as འི is in ཟླ་བའི

    @property
    def text(self) -> str:
        return write_word(self.syllables)

    def meaning(self, language: str = "en") -> str:
        """A few words to show under the line; empty where the word is not known."""
        short = "/".join(dict.fromkeys(_short(sense, language) for sense in self.senses[:_MOST_SENSES]))
        return f"{short} + {_short(self.particle, language)}" if self.particle else short

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "english": self.meaning("en") or None,
            "chinese": self.meaning("zh") or None,
            "senses": [sense.to_dict() for sense in self.senses],
            "particle": self.particle.to_dict() if self.particle else None,
        }


def _short(sense: Sense, language: str) -> str:
    meanings = sense.meanings(language)
    if sense.part_of_speech != "particle" or language == "zh":
        return meanings[0]
    first, bracket, role = meanings[0].partition(" (")  # no one English word does for a case
    return "/".join([first, *meanings[1:]]) + bracket + role


def _of_kind(senses: Sequence[Sense], *kinds: str) -> list[Sense]:
    return [sense for sense in senses if sense.part_of_speech in kinds]


def _particle(form: str) -> Sense:
    return _of_kind(senses_of(form), "particle")[0]


def _is_genitive(piece: Piece) -> bool:
    return piece.fused == "འི" or piece.base in _GENITIVES


def _echo(piece: Piece, before: Piece) -> Sense | None:
    """The particles that repeat the letter before them: ཡིན་ནོ, ཡོད་དམ, བསྡད་དེ."""
    letter = final_letter(before.syllables[-1])
    if (piece.opens_foot and piece.senses) or before.fused or not letter or not has_kind(before.senses, *_PREDICATES):
        return None
    forms = {letter + "ོ": "འོ", letter + "མ": "འམ"} | ({"དེ": "ཏེ"} if letter == "ད" else {})
    return _particle(forms[text]) if (text := write_word(piece.syllables)) in forms else None


def _can_be_particle(piece: Piece, before: Piece | None, after: Piece | None) -> bool:
    if piece.base in NEGATIONS:
        kinds = ("verb",) if after and after.base.endswith(("་པོ", "་མོ")) else _PREDICATES  # མི་མང་པོ: many people
        return not piece.fused and after is not None and has_kind(after.senses, *kinds)
    if before is None or piece.opens_foot or _is_genitive(before):
        return False
    if piece.base in _AFTER_VERBS and before.senses and not has_kind(before.senses, *_PREDICATES):
        return False
    return piece.base not in _ONLY_AFTER or final_letter(before.syllables[-1]) in _ONLY_AFTER[piece.base]


def _is_command(sense: Sense, form: str) -> bool:
    """Whether the form is the verb's imperative and no other stem, as ཆོས is of "mend"."""
    return [tense for tense, stem in sense.stems.items() if stem == form] == ["imperative"]


def _senses(piece: Piece, before: Piece | None, after: Piece | None) -> list[Sense]:
    if before and (echo := _echo(piece, before)):
        return [echo]
    particles = _of_kind(piece.senses, "particle")
    words = [sense for sense in piece.senses if sense not in particles]
    if (
        after
        and after.base not in _AFTER_COMMANDS
        and (particles or not all(_is_command(s, piece.base) for s in words))
    ):
        words = [sense for sense in words if not _is_command(sense, piece.base)]
    if particles and (not words or _can_be_particle(piece, before, after)):
        if len(particles) > 1 and before and before.senses:  # ཅིག is "a" after a noun, and a wish after a verb
            is_verb = [sense.part_of_speech == "verb" for sense in before.senses]
            return particles[1:] if all(is_verb) else particles if any(is_verb) else particles[:1]
        return particles + (_of_kind(words, "noun", "verb") if piece.base in ("ལས", "རྒྱུ") else [])
    if particles and piece.base in _MAY_OPEN_A_FOOT and before and not _is_genitive(before):
        return [*particles[:1], *words]
    predicates = _of_kind(words, *_PREDICATES)
    is_negated = before is not None and before.base in NEGATIONS and _can_be_particle(before, None, piece)
    if predicates and (is_negated or (after and after.base in _AFTER_VERBS and not after.opens_foot)):
        return predicates
    is_bare = piece.syllables[-1] not in ("པ", "བ") and len(piece.syllables) == 1
    is_noun = (before and _is_genitive(before)) or piece.fused == "འི" or (after and after.base in _GENITIVES)
    if is_bare and is_noun and (nouns := _of_kind(words, "noun", "name", "pronoun", "postposition", "conjunction")):
        return nouns
    return sorted(words, key=lambda sense: sense.part_of_speech != "verb") if after is None and is_bare else words


def _fused_particle(piece: Piece, senses: Sequence[Sense]) -> Sense | None:
    if piece.fused == "ས" and piece.base.endswith(("་པ", "་བ")) and has_kind(senses, "verb"):
        return _particle("པས")
    return _particle(_FREE_FORMS[piece.fused]) if piece.fused else None


def gloss(line: Line | str, metre: int | None = None) -> list[Gloss]:
    """The words of one line, given as syllables, Tibetan or Wylie. Together they hold each syllable once."""
    pieces = segment(read_line(line) if isinstance(line, str) else line, metre)
    glosses = []
    for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        senses = _senses(piece, before, after)
        glosses.append(Gloss(piece.syllables, tuple(senses), _fused_particle(piece, senses)))
    return glosses


def write_glosses(glosses: Sequence[Gloss], language: str = "en") -> str:
    return " · ".join(f"{word.text} {word.meaning(language) or '?'}" for word in glosses)
