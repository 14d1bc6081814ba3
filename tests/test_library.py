"""The verse here is model-written."""

import json

import pytest
from verses import HORSE, MOON, MOTHER, SPRING, STANZAS

from tibpoem_fairseq import InputError, find, index

EPITHET = ["རི་བོང་ཅན་གྱི་འོད་དཀར་གྱིས། །", "མཚན་མོའི་མུན་པ་སེལ་བ་ན། །", "ཀུ་མུད་ཚལ་རྣམས་ཁ་ཕྱེ་ཞིང་། །", "མཚོ་ཡི་ངོགས་ཀྱང་གསལ་བར་གྱུར། །"]
PICTURE = ["བུ་ཡིས་རི་མོ་བྲིས་པ་ན། །", "ཚོན་གྱི་མདངས་ནི་མི་གསལ་ཡང་། །", "དགེ་རྒན་ཐུགས་ནི་དགྱེས་གྱུར་ནས། །", "རྩིག་པའི་ངོས་ལ་སྦྱར་ནས་བཞག །"]
HILL = ["རི་ཡི་རྩེ་ནས་བལྟས་པ་ན། །", "རྒྱ་མཚོར་གཙང་པོ་འབབ་པ་མཐོང་། །", "མི་ཡི་ཚེ་ཡང་དེ་འདྲ་སྟེ། །", "ཕྱིར་ལ་ལོག་པའི་དུས་མེད་དོ། །"]


def as_book(*stanzas):
    return "\n\n".join("\n".join(stanza) for stanza in stanzas) + "\n"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a #library?")
    (folder / "books").mkdir()
    (folder / "books" / "songs.txt").write_text(as_book(*STANZAS), encoding="utf-8")
    (folder / "books" / "z-quoting.txt").write_text(as_book(MOON), encoding="utf-8")
    rows = (json.dumps({"lines": lines}) + "\n" for lines in (EPITHET, PICTURE, HILL))
    (folder / "more.jsonl").write_text("".join(rows), encoding="utf-8")
    assert index([folder / "books", folder / "more.jsonl"], folder / "verse.db", workers=1) == 0
    return folder / "verse.db"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *[([typed], [MOON, EPITHET]) for typed in ("ཟླ་བ", "zla ba", "Moon", "月亮")],  # once, and before its synonym
        (["mother"], [MOTHER]),  # as ཨ་མའི
        (["ocean"], [HILL]),  # as རྒྱ་མཚོར
        (["ནམ་མཁའ"], [MOON]),  # as ནམ་མཁའི
        (["cuckoo", "flower"], [SPRING]),
        (["cuckoo", "moon"], []),
        (["རི"], [HILL]),  # not in རི་མོ, རི་བོང or གངས་རི
        (["མི"], [HILL]),  # not as "not"
        (["ཐང་ཆེན་དཀྱིལ་དུ"], [HORSE]),
    ],
)
def test_find_returns_the_stanzas_that_have_the_words(words, expected, library):
    assert [found.lines for found in find(*words, library=library)] == expected


def test_the_command_gives_sources(library, tibpoem):
    result = tibpoem("find", "moon", "--library", library, "--json")
    assert [(row["source"], row["words"], row["model_written"]) for row in result.rows] == [
        ("songs.txt", ["ཟླ་བ"], False),
        ("more.jsonl", ["རི་བོང་ཅན"], False),
    ]
    assert "moon: ཟླ་བ" in result.err
    assert tibpoem("find", "moon", "--library", library, "-n", 1).out == as_book(MOON) + "  — songs.txt [ཟླ་བ]\n"
    nothing = tibpoem("find", "yak", "--library", library)
    assert (nothing.status, nothing.out, "No stanza has གཡག" in nothing.err) == (1, "", True)


def test_without_a_library_it_searches_the_anthology_and_says_so(tibpoem):
    stanzas = tibpoem("find", "horse").out.split("\n\n")
    assert len(stanzas) == 5
    assert all("རྟ" in stanza and "model-written" in stanza for stanza in stanzas)


def test_a_file_that_is_no_library_is_refused_and_kept(library, tmp_path, tibpoem):
    book, cut = tmp_path / "book.txt", tmp_path / "cut.db"
    book.write_text(as_book(MOON), encoding="utf-8")
    cut.write_bytes(library.read_bytes()[:5000])
    for path, cause in ((book, "not a library"), (cut, "damaged"), (tmp_path / "no.db", "does not exist")):
        with pytest.raises(InputError, match=cause):
            find("moon", library=path)
    result = tibpoem("index", library.parent / "books", "-o", book)
    assert (result.status, book.read_text(encoding="utf-8")) == (2, as_book(MOON))
    assert sorted(tmp_path.iterdir()) == [book, cut]


def test_a_library_is_replaced_whole_or_not_at_all(library, tmp_path):
    own, rows = tmp_path / "own.db", tmp_path / "rows.jsonl"
    own.write_bytes(library.read_bytes())
    rows.write_text(json.dumps({"lines": HILL}) + "\nnot JSON\n")
    with pytest.raises(InputError, match="row 2"):
        index(rows, own)
    assert own.read_bytes() == library.read_bytes()
    rows.write_text(json.dumps({"lines": HILL}) + "\n")
    index(rows, own)
    assert (len(find("ocean", library=own)), find("moon", library=own)) == (1, [])
