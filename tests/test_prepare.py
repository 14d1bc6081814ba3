import json
import subprocess
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from running import ROOT, run
from verses import LINES, MOON, SPRING, STANZAS, toy_stanzas, write_stanzas

from tibpoem_fairseq.atomic import new_folder
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.preparation.duplicates import distinct
from tibpoem_fairseq.preparation.split import make_splits
from tibpoem_fairseq.preparation.styles import assign_styles, read_style_rules
from tibpoem_fairseq.preparation.topics import TopicPicker
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, hash_lines
from tibpoem_fairseq.vocabulary.lexicon import Lexicon, shipped_lexicon


def stanza(lines, **fields):
    return Stanza(tuple(map(syllables, lines)), len(syllables(lines[0])), **fields)


def test_copies_and_near_copies_go():
    variant = [MOON[0].replace("ཤར", "འཆར"), MOON[1].replace("ཕོག", "འཕྲོ"), *MOON[2:]]
    kept = distinct(stanza(lines, follows=True) for lines in (MOON, MOON, variant, [*MOON[1:], SPRING[0]], SPRING))
    assert list(kept) == [stanza(MOON), stanza(SPRING)]


def test_splits_share_no_work_and_no_line():
    stanzas = [replace(one, source=f"work{at // 10}") for at, one in enumerate(toy_stanzas(600))]
    for one, other in combinations(make_splits(stanzas, {}, seed=1).values(), 2):
        assert one and other
        assert not {item.source for item in one} & {item.source for item in other}
        assert not {line for item in one for line in item.lines} & {line for item in other for line in item.lines}


def test_given_sets_stay_whole_and_out_of_training():
    stanzas = toy_stanzas(40)
    splits = make_splits(stanzas, {"valid": stanzas[:3], "test": stanzas[3:5]}, seed=1)
    assert (splits["valid"], splits["test"]) == (stanzas[:3], stanzas[3:5])
    assert splits["train"][0] is stanzas[5]


def test_topics_are_salient_whole_words():
    picker = TopicPicker(shipped_lexicon())
    words = {"་".join(word) for lines in STANZAS for line in picker.content_words(stanza(lines)) for word in line}
    assert {"ཟླ་བ", "མེ་ཏོག", "ཨ་མ"} <= words
    assert "ནམ་མཁའ" in words
    assert not words & {"བ", "ཀྱི", "ཐམས་ཅད"}


def test_the_lexicon_learns_words(data):
    lexicon = Lexicon.load(data / "words.txt")
    assert {"ཟླ་བ", "མེ་ཏོག"} <= lexicon.log_probs.keys()
    assert not any("<topic> བ <topic>" in row for row in (data / "train.txt").read_text().splitlines())
    assert len(np.load(data / "vectors.npy")) == len((data / "dict.txt").read_text().splitlines()) + 4


def test_styles():
    stanzas = [
        stanza(STANZAS[2], source="sakya/a"),
        stanza(MOON, source="milarepa/a"),
        stanza(MOON, source="kangyur/a", style="mine"),
    ]
    assign_styles(stanzas, read_style_rules(ROOT / "examples" / "styles.tsv"))
    assert [one.style for one in stanzas] == ["prayer", "song", "mine"]


def test_a_fingerprint_holds_its_lines_and_few_others():
    known, other = ([line for one in toy_stanzas(200, seed) for line in one.lines if len(line) == 9] for seed in (0, 1))
    fingerprint = Fingerprint.of([hash_lines(known)])
    assert fingerprint.holds(hash_lines(known)).all()
    assert fingerprint.holds(hash_lines([line[::-1] for line in other])).mean() < 0.01


def test_a_few_stanzas_are_enough_and_the_folder_can_be_made_again(tibpoem, tmp_path):
    (tmp_path / "book.txt").write_text("\n".join(LINES))
    tibpoem("extract", tmp_path / "book.txt", "-o", tmp_path / "few.jsonl")
    with new_folder(tmp_path / "bin") as earlier:
        (earlier / "stale.bin").touch()
    assert tibpoem("prepare", tmp_path / "few.jsonl", "-o", tmp_path / "bin").status == 0
    assert sorted(path.name for path in (tmp_path / "bin").glob("*.bin")) == ["test.bin", "train.bin", "valid.bin"]


def test_a_folder_of_the_users_is_never_replaced(tibpoem, tmp_path):
    stanzas = write_stanzas(tmp_path / "all.jsonl", toy_stanzas(20))
    with new_folder(tmp_path / "bin"):
        pass
    (tmp_path / "bin" / "notes.txt").write_text("mine")
    assert "notes.txt" in tibpoem("prepare", stanzas, "-o", tmp_path / "bin").err
    assert "overwrite the input" in tibpoem("prepare", stanzas, "-o", tmp_path).err
    assert (tmp_path / "bin" / "notes.txt").read_text() == "mine"


def test_a_failed_run_keeps_the_earlier_folder(tmp_path):
    with new_folder(tmp_path / "bin") as folder:
        (folder / "first").touch()
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "bin"):
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("[!.]*")] == ["bin", "first"]
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_stanza_file_as_an_editor_saves_it(encoding, tmp_path):
    (tmp_path / "a.jsonl").write_bytes((json.dumps({"lines": MOON}, ensure_ascii=False) + "\r\n\r\n").encode(encoding))
    assert list(read_stanzas(tmp_path / "a.jsonl")) == [stanza(MOON)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "lines"),
        ('{"lines": ["moon"]}', "neither"),
        ('{"lines": ["ཀ"], "metre": "x"}', "whole number"),
        ("[" * 9999, "not JSON"),
    ],
    ids=range(5),
)
def test_a_bad_row_is_named(row, cause, tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{stanza(MOON).to_json().decode()}{row}\n")
    with pytest.raises(InputError, match=f"row 2.*{cause}"):
        list(read_stanzas(tmp_path / "a.jsonl"))


def test_sources_are_fetched_at_their_commit(tmp_path):
    repository = tmp_path / "remote" / "owner" / "texts"
    (repository / "text").mkdir(parents=True)

    def git(*arguments):
        command = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    for name, content in {
        "001_first.txt": "old",
        "002_held.txt": "held",
        "NG1.json": '{"a": "zla ba", "b": "shar"}',
    }.items():
        (repository / "text" / name).write_text(content)
    git("add", ".")
    git("commit", "-m", "first")
    commit = git("rev-parse", "HEAD")
    (repository / "text" / "001_first.txt").write_text("new")
    git("commit", "-am", "second")
    rows = [
        "name\tgithub_repository\tcommit\tpaths",
        f"kangyur\towner/texts\t{commit}\ttext/*.txt and text/NG*.json (a remark)",
    ]
    (tmp_path / "SOURCES.tsv").write_text("\n".join(rows))
    (tmp_path / "held.txt").write_text("kangyur/002.txt\n")
    options = [
        "--sources",
        tmp_path / "SOURCES.tsv",
        "--held-out",
        tmp_path / "held.txt",
        "--remote",
        (tmp_path / "remote").as_uri(),
    ]
    run("python", ROOT / "scripts" / "fetch_corpus.py", tmp_path / "corpus", *options)
    assert {path.name: path.read_text() for path in (tmp_path / "corpus" / "kangyur").glob("*.txt")} == {
        "001.txt": "old",
        "NG1.txt": "zla ba\nshar",
    }
    run("python", ROOT / "scripts" / "fetch_corpus.py", tmp_path / "held-out", "--only-held-out", *options)
    assert [path.read_text() for path in (tmp_path / "held-out").rglob("*.txt")] == ["held"]
