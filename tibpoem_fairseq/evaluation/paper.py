"""The paper's tables, from the trained `arms`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..composing.folder import load_model
from ..composing.model import Model
from ..composing.poet import Poet
from ..documents.stanza_file import read_stanzas
from ..preparation.split import random_test_rows
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.symbols import is_syllable
from . import next_line, overlap
from .arms import ARMS
from .outcome import MEASURES, Outcome, by_line, from_own_lines, from_true_lines
from .tables import Cell, Table

PUBLISHED: dict[str, Cell] = {"BLEU-2": "59.27", "ROUGE-1": "62.34, if this kind", "ROUGE-2": "62.34, if this kind"}
_ALL, _NEXT, _LATE = (0, 1, 2, 3), (1, 2, 3), (2, 3)
_SYSTEMS = {"SPM alone": ["spm"], "CPM alone": ["cpm"], "GTPM": ["wpm", "spm", "cpm"]}
_EMBEDDINGS = {"Word2Vec": "", "random": "-random"}
_STRICT = (
    "held-out works; perplexity is per syllable, given the metre; line ends, and lines with a syllable that the "
    "model lacks, are not scored; "
    f"tokens are syllables, no punctuation; beam {next_line.BEAM}; {overlap.METRICS}"
)
_OWN = "given only a topic from the true line 1 (GTPM), the true line 1 (SPM), or the true lines 1 and 2 (CPM)"
Outcomes = Mapping[str, Outcome]


def _row(outcome: Outcome, lines: Sequence[int]) -> dict[str, Cell]:
    return {measure: value for measure in MEASURES if (value := outcome.estimate(measure, lines))}


def _by_frequency(model: Model, stanzas: Sequence[Stanza]) -> Outcome:
    counts = {symbol: count for symbol, count in model.vocabulary.counts.items() if is_syllable(symbol) and count}
    total = sum(counts.values())

    def score(line: Line) -> list[float] | None:
        return [math.log(counts[syllable] / total) for syllable in line] if counts.keys() >= set(line) else None

    return Outcome(stanzas, scores={line: [score(stanza.lines[line]) for stanza in stanzas] for line in _NEXT})


def _line_by_line(name: str, protocol: str, outcomes: Outcomes, measure: str) -> Table:
    columns = {f"line {line + 1}": (line,) for line in _ALL} | {"lines 3-4": _LATE}
    rows: dict[str, dict[str, Cell]] = {
        system: {column: outcome.estimate(measure, lines) for column, lines in columns.items()}
        for system, outcome in outcomes.items()
    }
    return Table(f"Table 2: {measure}, {name}", protocol, rows)


def _differences(arms: Outcomes, true: Outcomes, own: Outcomes) -> Table:
    spm, cpm, gtpm = (f"{system}, Word2Vec" for system in _SYSTEMS)
    pairs: dict[str, tuple[Outcome, Outcome, Sequence[int], Sequence[int]]]
    pairs = {f"LSTM less {name}": (arms["LSTM"], arms[name], _NEXT, _NEXT) for name in arms if name != "LSTM"}
    pairs |= {
        "GTPM: Word2Vec less random": (true[gtpm], true["GTPM, random"], _ALL, _ALL),
        "SPM: Word2Vec less random": (true[spm], true["SPM alone, random"], _NEXT, _NEXT),
        "CPM: Word2Vec less random": (true[cpm], true["CPM alone, random"], _LATE, _LATE),
        "SPM, own lines: lines 3-4 less line 2": (own[spm], own[spm], _LATE, (1,)),
        "SPM, lines 3-4: own lines less true lines": (own[spm], true[spm], _LATE, _LATE),
        "Lines 3-4, true lines: CPM less SPM": (true[cpm], true[spm], _LATE, _LATE),
        "Lines 3-4, own lines: CPM less SPM": (own[cpm], own[spm], _LATE, _LATE),
        "Lines 2-4, true lines: GTPM less SPM": (true[gtpm], true[spm], _NEXT, _NEXT),
        "Lines 2-4, own lines: GTPM less SPM": (own[gtpm], own[spm], _NEXT, _NEXT),
        "Own lines, all that each writes: GTPM less SPM": (own[gtpm], own[spm], _ALL, _NEXT),
        "Own lines, all that each writes: GTPM less CPM": (own[gtpm], own[cpm], _ALL, _LATE),
    }
    rows: dict[str, dict[str, Cell]] = {
        name: {measure: first.minus(second, measure, *lines) for measure in MEASURES}
        for name, (first, second, *lines) in pairs.items()
    }
    protocol = (
        "as above, with both sides resampled together; an interval shows the luck of the test set, not of training"
    )
    return Table("Differences", protocol, rows)


def _random_split(train: Path, count: int, metres: set[int]) -> tuple[list[Stanza], list[Stanza]]:
    stanzas = list(read_stanzas(train))
    withheld = set(random_test_rows(len(stanzas), count))
    rest = [stanza for row, stanza in enumerate(stanzas) if row not in withheld]
    return rest, [stanzas[row] for row in sorted(withheld) if stanzas[row].metre in metres]


def _protocols(gtpm: Poet, strict: Outcome, train: Path, random_test: int) -> Table:
    rest, drawn = _random_split(train, random_test, {stanza.metre for stanza in strict.stanzas})
    rows = {"GTPM as published; protocol unknown": PUBLISHED}
    for split, outcome in {"held-out works": strict, "random split": from_true_lines(gtpm, drawn)}.items():
        looked_up = by_line(next_line.look_up(outcome.stanzas, rest))
        for tokens in overlap.TOKENS:
            rows[f"GTPM; {split}; {tokens}"] = _row(Outcome(outcome.stanzas, outcome.written, tokens=tokens), _ALL)
            rows[f"No model; {split}; {tokens}"] = _row(Outcome(outcome.stanzas, looked_up, tokens=tokens), _NEXT)
    protocol = (
        "GTPM with Word2Vec writes lines 1-4, each from the true topic or lines. No model: lines 2-4, each the line that "
        "follows the one before it in training, or else that one repeated. The random split is "
        f"{len(drawn):,} stanzas in the test set's metres, withheld from training after duplicates were removed"
    )
    return Table("Stricter and looser protocols", protocol, dict(sorted(rows.items())))


def paper_tables(runs: Path, stanzas: Sequence[Stanza], train: Path, random_test: int) -> Iterator[Table]:
    models = {arm.name: load_model(arm.model_folder(runs)) for arm in ARMS}
    poets = {}
    for system, modules in _SYSTEMS.items():
        for embeddings, suffix in _EMBEDDINGS.items():
            decoders = {module: models[module + suffix].decoders[module] for module in modules}
            poets[f"{system}, {embeddings}"] = Poet(replace(models["spm"], decoders=decoders))
    true = {name: from_true_lines(poet, stanzas) for name, poet in poets.items()}
    own = {name: from_own_lines(poet, stanzas) for name, poet in poets.items()}

    def arm(name: str, beam: int = next_line.BEAM) -> Outcome:
        return from_true_lines(Poet(models[name]), stanzas, beam)

    first = {"plain RNN": arm("spm-rnn"), "GRU": arm("spm-gru"), "LSTM": true["SPM alone, Word2Vec"]}
    first["textbook, greedy"] = arm("spm-textbook", beam=1)
    variants = {"LSTM with global attention": arm("spm-global"), "LSTM with another seed": arm("spm-reseeded")}
    others = {
        "GTPM, Word2Vec": true["GTPM, Word2Vec"],
        **{f"the shipped `{name}`": from_true_lines(Poet(name), stanzas) for name in ("gtpm", "default")},
        "syllable frequencies": _by_frequency(models["spm"], stanzas),
        **{name: Outcome(stanzas, by_line(lines)) for name, lines in next_line.baselines(stanzas).items()},
    }
    protocol = f"each of lines 2-4 from the true lines before it; {_STRICT}"
    yield Table("Table 1", f"SPM; {protocol}", {name: _row(outcome, _NEXT) for name, outcome in first.items()})
    beside = {name: _row(outcome, _NEXT) for name, outcome in (variants | others).items()}
    yield Table("Beside it", "the same; the shipped models had a larger budget", beside)
    for measure in MEASURES:
        yield _line_by_line("from the true lines", "as Table 1; line 1 is from one of its own words", true, measure)
    for measure in list(MEASURES)[1:]:
        yield _line_by_line("from its own lines", f"as Table 1, but {_OWN}", own, measure)
    yield _differences(first | variants, true, own)
    yield _protocols(poets["GTPM, Word2Vec"], true["GTPM, Word2Vec"], train, random_test)
