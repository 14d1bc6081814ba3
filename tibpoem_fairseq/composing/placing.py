"""Settling, before any search, where the user's text stands and where the model may put each topic."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from ..errors import InputError
from ..prosody.edges import may_close_sentence
from ..prosody.forms import OPEN
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..script.lines import Line, write_word
from ..vocabulary.lexicon import shipped_lexicon
from .layout import Layout, Topic
from .request import Brief

_MOST_TRIES = 3000


@dataclass
class _Word:
    syllables: Line
    lines: Sequence[float]  # the cost of each line of the poem
    in_name: bool = False
    is_free: bool = False  # whether the model chooses its place, so that this is only its last chance
    is_address: bool = False


def _given(brief: Brief) -> Layout:
    metre = brief.metre
    layout = Layout(metre, [OPEN] * (brief.stanzas * LINES_IN_STANZA * metre))
    for line, row in enumerate(brief.template):
        try:
            layout.slots[line * metre : (line + 1) * metre] = row.slots(metre)
        except InputError as error:
            raise InputError(f"line {line + 1} of the template {error}") from None
    for line, start in enumerate(brief.acrostic):
        place = line * metre
        there, beats = layout.slots[place], to_beats([start])
        if brief.acrostic_is_letters:
            agrees = there == OPEN or there.startswith(start)
            layout.letters[place] = start
        elif agrees := there == start or all(slot == OPEN for slot in layout.slots[place : place + len(beats)]):
            layout.slots[place : place + len(beats)] = (
                beats if there == OPEN else layout.slots[place : place + len(beats)]
            )
        if not agrees:
            raise InputError(
                f"the acrostic wants line {line + 1} to start with {start}, but the template starts it with {there}"
            )
    return layout


def _awkwardness(layout: Layout, beats: Sequence[str], place: int) -> float:
    """How unnatural the place is for a word."""
    line, in_line = divmod(place, layout.metre)
    end = place + len(beats)
    if OPEN not in layout.slots[place:end]:
        return -10.0  # it is there already
    is_crowded = sum(slot != OPEN for slot in layout.line(line)) > 1
    ends_stanza = end % (LINES_IN_STANZA * layout.metre) == 0
    touches = (in_line and layout.slots[place - 1] != OPEN) or (end % layout.metre and layout.slots[end] != OPEN)
    leaves_open = ends_stanza and not may_close_sentence(beats[-1])
    return (
        4.0 * (not layout.opens_foot(beats, place))
        + 2.0 * is_crowded
        + 2.0 * bool(touches)
        + 6.0 * ends_stanza
        + 6.0 * leaves_open
    )


def _places(layout: Layout, word: _Word, earliest: int, chance: random.Random) -> Iterator[tuple[int, list[str]]]:
    likeliest = to_beats(word.syllables)
    options = []
    for beats in [likeliest] if len(likeliest) == len(word.syllables) else [likeliest, list(word.syllables)]:
        for place in range(earliest, len(layout.slots) - len(beats) + 1):
            # A loan is squeezed into one beat only where the user's own line has it so.
            is_allowed = beats is likeliest or layout.slots[place : place + len(beats)] == beats
            if is_allowed and layout.fits(beats, place):
                late = place % (LINES_IN_STANZA * layout.metre) / (LINES_IN_STANZA * layout.metre)
                drawn = chance.random() if word.in_name else late * chance.random()
                tie_break = -late if word.is_free else late if word.is_address else drawn
                options.append(
                    (_awkwardness(layout, beats, place) + word.lines[place // layout.metre] + tie_break, place, beats)
                )
    return ((place, beats) for _, place, beats in sorted(options))


def _place(
    layout: Layout, words: Sequence[_Word], chance: random.Random, tries: Iterator[int], name_from: int = 0
) -> bool:
    """Put each word at its best place, going back on earlier words where a later one has none."""
    if not words:
        return True
    word = words[0]
    for place, beats in _places(layout, word, name_from if word.in_name else 0, chance):
        if next(tries) * layout.lines > _MOST_TRIES * LINES_IN_STANZA:
            break
        end = place + len(beats)
        before, layout.slots[place:end] = layout.slots[place:end], beats
        if _place(layout, words[1:], chance, tries, end if word.in_name else name_from):
            if word.in_name:
                layout.marked.update(range(place, end))
            else:
                layout.topics.insert(0, Topic(word.syllables, beats, [place], word.is_free and set(before) == {OPEN}))
            return True
        layout.slots[place:end] = before
    return False


def _split_name(name: Line) -> list[Line]:
    """Names are made of pairs; the lexicon only decides where an odd syllable goes."""
    pairs = [name[at : at + 2] for at in range(0, len(name), 2)]
    if len(name) % 2 == 0 or len(name) == 1:
        return pairs
    readings = [
        [*pairs[: at // 2], name[at : at + size], *(name[rest : rest + 2] for rest in range(at + size, len(name), 2))]
        for size in (3, 1)
        for at in range(0, len(name) - size + 1, 2)
    ]
    return max(readings, key=lambda words: sum(shipped_lexicon().log_prob(word, -8.0 * len(word)) for word in words))


def _name_words(brief: Brief, lines: int) -> list[_Word]:
    """The name's words, spread over the first stanza as evenly as may be. A greeting opens its lines with them."""
    words = _split_name(brief.name)
    span = len(words) if brief.occasion and len(words) <= 2 else max(LINES_IN_STANZA, min(lines, len(words) // 2))
    return [
        _Word(
            word,
            [3.0 * abs(line - at * span // len(words)) for line in range(lines)],
            True,
            is_address=bool(brief.occasion),
        )
        for at, word in enumerate(words)
    ]


def _free(layout: Layout, topic: Topic, topic_lines: int) -> Topic:
    """With every earlier place where it could open a foot, while the other topics keep their last places."""
    size, stanza = len(topic.beats), LINES_IN_STANZA * layout.metre
    lifted = layout.with_beats(topic.latest, [OPEN] * size)
    first = 0 if topic_lines == LINES_IN_STANZA else topic.latest // stanza * stanza
    earlier = [
        place
        for place in range(first, topic.latest)
        if set(lifted.slots[place : place + size]) == {OPEN}
        and lifted.opens_foot(topic.beats, place)
        and lifted.fits(topic.beats, place)
    ]
    return replace(topic, places=[*earlier, topic.latest])


def lay_out(brief: Brief, free: Collection[Line], topic_lines: int, chance: random.Random) -> Layout:
    """The model chooses the places of the `free` topics. It has them in view in a stanza's first `topic_lines`."""
    layout = _given(brief)
    words = _name_words(brief, layout.lines)
    for at, topic in enumerate(brief.topics):
        if len(to_beats(topic)) > brief.metre:
            raise InputError(f"the topic {write_word(topic)} is longer than a line of {brief.metre} syllables")
        costs = [
            1.5 * abs(line // LINES_IN_STANZA - at % brief.stanzas) + 1.5 * (line % LINES_IN_STANZA >= topic_lines)
            for line in range(layout.lines)
        ]
        words.append(_Word(topic, costs, is_free=topic in free))
    if not _place(layout, words, chance, count()):
        wanted = [f"the name {write_word(brief.name)}"] * bool(brief.name) + [
            f"the topic {write_word(topic)}" for topic in brief.topics
        ]
        given = [name for name, part in (("the template", brief.template), ("the acrostic", brief.acrostic)) if part]
        beside = f" beside {' and '.join(given)}" if given else ""
        raise InputError(
            f"there is no room for {' and '.join(wanted)} in {layout.lines} lines of {brief.metre}{beside}"
        )
    layout.topics = [_free(layout, topic, topic_lines) if topic.is_free else topic for topic in layout.topics]
    for placed in layout.topics:
        if placed.is_free:
            layout = layout.with_beats(placed.latest, [OPEN] * len(placed.beats))
    return layout
