"""Everything that `tibpoem evaluate` measures, as tables."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..composing.poet import Poet
from ..composing.request import Request
from ..composing.scoring import score_stanzas
from ..documents.stanza_file import read_stanzas
from ..preparation.topics import TopicPicker
from ..prosody.stanza import Stanza
from ..resources import DATA
from ..script.lines import Line, syllables, write_word
from ..vocabulary.lexicon import shipped_lexicon
from . import next_line, overlap, perplexity
from .craft import craft, holds, near_copies, percent
from .judges import JUDGES_FILE, Judges
from .tables import Cell, Table

TOPICS = [
    syllables(word)
    for word in "ཟླ་བ ཉི་མ མེ་ཏོག རྒྱ་མཚོ ནམ་མཁའ རི ཆུ མེ རླུང ཤིང ཕ་མ གྲོགས རྒྱལ་པོ བླ་མ སྙིང་རྗེ ཤེས་རབ སྡུག་བསྔལ འཆི་བ ནོར སྨན".split()
]
_REAL_PER_TOPIC = 50
_POEMS_PER_STYLE = 100


def perplexity_table(poet: Poet, stanzas: Sequence[Stanza]) -> Table:
    scores = score_stanzas(poet.model, stanzas)
    groups = {"all": scores} | {
        group: [score for score, stanza in zip(scores, stanzas, strict=True) if stanza.group == group]
        for group in sorted({stanza.group for stanza in stanzas} - {""})
    }
    rows: dict[str, dict[str, Cell]] = {
        name: {
            "perplexity": perplexity.perplexity(group),
            "lines_scored": percent(line for score in group for line in score[1:]),
        }
        for name, group in groups.items()
    }
    return Table("perplexity", perplexity.PROTOCOL, rows)


def overlap_table(poet: Poet, stanzas: Sequence[Stanza]) -> Table:
    systems = next_line.baselines(stanzas)
    if poet.model.writes_line(1):
        systems = {
            "model": list(zip(*(next_line.write_line(poet, stanzas, line) for line in (1, 2, 3)), strict=True)),
            **systems,
        }
    true = [stanza.lines[1:] for stanza in stanzas]
    rows = {name: dict[str, Cell](overlap.overlap(written, true)) for name, written in systems.items()}
    return Table("next line", f"{overlap.PROTOCOL}; beam {next_line.BEAM}", rows)


def _poems(poet: Poet, topics: Sequence[Line], style: str | None = None) -> list[Stanza]:
    requests = [Request([write_word(topic)], style=style, seed=at) for at, topic in enumerate(topics)]
    return [Stanza(tuple(poem.syllables), poem.metre) for (poem,) in poet.write_all(requests)]


def _topic_guessed(judges: Judges, examples: Iterable[tuple[Stanza, Line]]) -> float | None:
    hits = defaultdict(list)
    for stanza, topic in examples:
        hits[topic].append(judges.guess_topic(stanza, topic, TOPICS) == topic)
    return sum(percent(found) or 0 for found in hits.values()) / len(hits) if hits else None


def _real_examples(stanzas: Sequence[Stanza]) -> Iterator[tuple[Stanza, Line]]:
    """Stanzas that hold a topic as a whole word."""
    picker = TopicPicker(shipped_lexicon())
    words = [{word for line in picker.content_words(stanza) for word in line} for stanza in stanzas]
    for topic in TOPICS:
        holding = [stanza for stanza, own in zip(stanzas, words, strict=True) if topic in own]
        yield from ((stanza, topic) for stanza in holding[:_REAL_PER_TOPIC])


def poems_table(poet: Poet, stanzas: Sequence[Stanza], count: int, corpus: Sequence[Path]) -> Table:
    judges = Judges.load(DATA / JUDGES_FILE)
    topics = [TOPICS[at % len(TOPICS)] for at in range(count)]
    unruled = Poet(
        replace(poet.model, settings=replace(poet.model.settings, samples=(1, 1, 1), temperatures=(0.7,) * 3)),
        all_rules=False,
    )
    chosen = random.Random(0).sample(range(len(stanzas)), min(count, len(stanzas)))
    real, mixed = [stanzas[at] for at in chosen], next_line.random_lines(stanzas)
    shuffled = [replace(stanzas[at], lines=tuple(mixed[at])) for at in chosen]
    systems = {
        "model": _poems(poet, topics),
        "model, rules off": _poems(unruled, topics),
        "real stanzas": real,
        "random real lines": shuffled,
    }
    every_line = (line for poems in systems.values() for poem in poems for line in poem.lines)
    near = near_copies(every_line, (stanza for path in corpus for stanza in read_stanzas(path))) if corpus else None
    rows = {}
    for name, poems in systems.items():
        is_real = poems is real
        examples = list(_real_examples(stanzas) if is_real else zip(poems, topics, strict=False))
        rows[name] = dict[str, Cell](craft(poems, poet.fingerprints)) | {
            "lines_nearly_copied": None
            if near is None
            else percent(line in near for poem in poems for line in poem.lines),
            "holds_topic": None if is_real else percent(holds(*example) for example in examples),
            "topic_guessed": _topic_guessed(judges, examples),
        }
    protocol = (
        f"percentages over {count} stanzas on {len(TOPICS)} topics, in the default metre and style, seeds from 0. Ending: the last three syllables. Rules off: one sample at a temperature of 0.7, "
        "held only to the line length and the topic. Copied: in the fingerprint, which also flags about 0.1% of new lines. "
        "Nearly copied: at most one syllable from a line of --corpus. Topic guessed: by separately trained Word2Vec vectors, with the "
        "topic's syllables hidden, among the 20, averaged over topics; real stanzas are those that hold the word"
    )
    return Table("poems", protocol, rows)


def styles_table(poet: Poet) -> Table | None:
    judges = Judges.load(DATA / JUDGES_FILE)
    topics = [TOPICS[at % len(TOPICS)] for at in range(_POEMS_PER_STYLE)]
    styles = [style for style in poet.styles if style in judges.styles]
    if not styles:
        return None
    guesses = {style: list(map(judges.guess_style, _poems(poet, topics, style))) for style in [*styles, "any"]}
    rows: dict[str, dict[str, Cell]] = {
        style: {
            "recognised_when_asked": percent(guess == style for guess in guesses[style]),
            "when_not_asked": percent(guess == style for guess in guesses["any"]),
        }
        for style in styles
    }
    protocol = f"percentage of {_POEMS_PER_STYLE} poems that a naive Bayes classifier of syllables gives that style, among {len(judges.styles)}"
    return Table("styles", protocol, rows)


def tables(poet: Poet, stanzas: Sequence[Stanza], poems: int, corpus: Sequence[Path]) -> Iterator[Table]:
    yield perplexity_table(poet, stanzas)
    yield overlap_table(poet, stanzas)
    if poems and poet.model.can_write:
        yield poems_table(poet, stanzas, poems, corpus)
        if table := styles_table(poet):
            yield table
