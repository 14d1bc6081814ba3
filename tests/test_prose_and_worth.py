"""What `prepare` adds for a base model: prose, and a weight for each text."""

import pytest
from verses import MOON, toy_stanzas

from tibpoem_fairseq import InputError
from tibpoem_fairseq.preparation.prose import find_prose
from tibpoem_fairseq.preparation.worth import Worth, read_labels, text_hash
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import syllables, write_line, write_word

FIRST, SECOND, THIRD = (stanza.lines for stanza in toy_stanzas(60)[8:11])


def clauses(lines):
    """Two lines to a clause, so that none is a line of verse."""
    return [lines[0] + lines[1], lines[2] + lines[3]]


def prose_in(tmp_path, *books, verse=(), held_out=()):
    for number, book in enumerate(books):
        (tmp_path / f"{number}.txt").write_text(" ".join(map(write_line, book)))
    return list(find_prose([tmp_path], verse, held_out))


def test_prose_is_taken_once_and_verse_not_at_all(tmp_path):
    books = clauses(FIRST), clauses(FIRST), SECOND, clauses(THIRD)
    assert prose_in(tmp_path, *books, verse=[Stanza(SECOND, 9)]) == [clauses(FIRST), clauses(THIRD)]


def test_prose_that_quotes_a_held_out_line_without_its_shads_is_left_out(tmp_path):
    quoting = [FIRST[0] + syllables(MOON[1]) + FIRST[1], FIRST[2] + FIRST[3]]
    held_out = [Stanza(tuple(map(syllables, MOON)), 7)]
    assert prose_in(tmp_path, quoting) == [quoting]
    assert prose_in(tmp_path, quoting, clauses(SECOND), held_out=held_out) == [clauses(SECOND)]


def test_worth_is_learnt_from_labels_that_hold_no_text(tmp_path):
    endings = {"whole": "ཤོག", "fragment": "དང", "technical": "ཧཱུྃ"}
    kinds = list(endings) * 21
    texts = [
        (*stanza.lines[:3], (*stanza.lines[3][:-1], endings[kind]))
        for stanza, kind in zip(toy_stanzas(63), kinds, strict=True)
    ]
    rows = "".join(f"{text_hash(text)}\t{kind}\n" for text, kind in zip(texts[:60], kinds, strict=False))
    (tmp_path / "labels.tsv").write_text(f"# a heading\n{rows}")
    assert write_word(texts[0][0][:1]) not in rows
    labels = read_labels(tmp_path / "labels.tsv")
    whole, fragment, technical = Worth(labels, texts).weights(texts[60:])
    assert whole > fragment > technical
    with pytest.raises(InputError, match="only 9 of the 60"):
        Worth(labels, texts[:9])
