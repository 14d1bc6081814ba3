"""Rebuilding the benchmark, and its n-gram baseline. The verses are model-written."""

import hashlib
import json
import math
import re

import pytest
from nltk.lm import KneserNeyInterpolated
from nltk.util import everygrams
from running import ROOT, run
from verses import HORSE, MOON, STANZAS, toy_stanzas, write_stanzas

from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.evaluation import ngram
from tibpoem_fairseq.evaluation.benchmark import Place, line_hash, read_places, rebuild
from tibpoem_fairseq.script.lines import syllables

SCRIPT = ROOT / "scripts" / "build_benchmark.py"


def place_of(lines, source="work/1.txt"):
    return Place(source, "native", len(syllables(lines[0])), tuple(line_hash(syllables(line)) for line in lines))


def write_source(folder, text):
    (folder / "work").mkdir(parents=True)
    (folder / "work" / "1.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("་", "་་"),
        ("། །", "༔"),
        ("ང་", "ང༌"),
        ("ལ་", "ལ་\n[12a]\n[12a.1]{D12}"),
        ("ལ་", "ལ་\n༄༅། །"),
        ("མ", "མ\n"),
        ("ལ་", "ལ*"),
        ("ལ་", "(ལ,ན)་"),
        ("ལ་", "(ན,ལ)་"),
        ("ལ་", "{ལ,ན}་"),
        ("ལ་", "{ན,ལ}་"),
        ("ལ་", "ལ་༼མཆན་༽"),
    ],
)
def test_stanzas_are_found_through_an_etexts_marks(old, new, tmp_path):
    text = "".join(line for lines in STANZAS for line in lines)
    assert old in text
    content = rebuild(list(map(place_of, STANZAS[::-1])), write_source(tmp_path, text.replace(old, new)))
    assert [json.loads(row)["lines"] for row in content.splitlines()] == STANZAS[::-1]


def test_a_changed_or_missing_source_is_named(tmp_path):
    write_source(tmp_path, "".join(MOON[1:]))
    with pytest.raises(InputError, match="1.txt lacks 1 of"):
        rebuild([place_of(MOON)], tmp_path)
    with pytest.raises(InputError, match="2.txt is missing"):
        rebuild([place_of(MOON, "work/2.txt")], tmp_path)


def test_the_command_writes_only_what_has_the_checksum(tmp_path):
    sources, expected = write_source(tmp_path / "sources", "".join(MOON + HORSE)), {}
    (places := tmp_path / "places").mkdir()
    for split, lines in (("valid", MOON), ("test", HORSE)):
        source, group, metre, hashes = place_of(lines)
        (places / f"{split}.tsv").write_text(f"header\n{source}\t{group}\t{metre}\t{' '.join(hashes)}\n")
        row = {"lines": lines, "metre": metre, "source": source, "group": group}
        expected[f"{split}.jsonl"] = json.dumps(row, ensure_ascii=False).encode() + b"\n"
    sums = [f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in expected.items()]
    command = ["python", SCRIPT, sources, "--places", places, "-o", tmp_path / "out"]
    (places / "SHA256SUMS").write_text(sums[0])
    assert (run(*command, check=False).status, (tmp_path / "out").exists()) == (2, False)
    (places / "SHA256SUMS").write_text("".join(sums))
    run(*command)
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").glob("*.jsonl")} == expected


@pytest.mark.parametrize(("split", "size"), [("valid", 600), ("test", 1434)])
def test_the_lists_hold_no_text_and_name_only_held_out_files(split, size):
    path = ROOT / "examples" / "benchmark" / f"{split}.tsv"
    assert path.read_bytes().isascii()
    assert len(places := read_places(path)) == size
    assert {place.source for place in places} <= {*(ROOT / "examples" / "held-out-files.txt").read_text().split()}


def test_the_baseline_is_nltks_kneser_ney():
    training, test = toy_stanzas(30), toy_stanzas(2, seed=1)
    rows = [ngram.tokens(stanza, 3) for stanza in training]
    slow = KneserNeyInterpolated(3, ngram.DISCOUNT)
    slow.fit((everygrams(row, max_len=3) for row in rows), (token for row in rows for token in row))
    for stanza, scores in zip(test, ngram.score_stanzas(training, test, 3), strict=True):
        row = (stanza.lines[0][-1], "<line>", *stanza.lines[1])
        chances = [
            slow.score(row[at], row[at - 2 : at]) / (1 - slow.score("<line>", row[at - 2 : at]))
            for at in range(2, len(row))
        ]
        assert scores[1] == pytest.approx(list(map(math.log, chances)))


def test_the_baselines_command_leaves_out_repeats_and_test_lines(tmp_path):
    test = write_stanzas(tmp_path / "test.jsonl", toy_stanzas(3, seed=1))
    training = write_stanzas(tmp_path / "train.jsonl", toy_stanzas(50) * 2 + toy_stanzas(3, seed=1))
    result = run("python", ROOT / "benchmarks" / "ngram.py", training, test)
    assert "5-gram on 50 distinct stanzas; 0 lines" in result.out
    assert 2 < float(re.search(r"all\t([\d.]+)", result.out)[1]) < 10
