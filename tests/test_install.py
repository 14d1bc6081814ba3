"""A plain install: our wheel, and the packages that it requires without extras."""

import json
import shutil
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from importlib import metadata
from urllib.parse import urlsplit

import pytest
from packaging.requirements import Requirement
from running import ROOT, Result, run
from verses import MOON, toy_stanzas, write_stanzas

PYTHON = [sys.executable, "-S", "-E"]  # sees only the standard library and the folder that it runs in


def link_requirements(distribution, site):
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            needed = metadata.distribution(requirement.name)
            for name in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
                if not (site / name).exists():
                    (site / name).symlink_to(needed.locate_file(name))
            link_requirements(needed, site)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    source = folder / "source"
    shutil.copytree(ROOT / "tibpoem_fairseq", source / "tibpoem_fairseq", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "examples" / "anthology", source / "examples" / "anthology")
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    run("python", "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source, "-w", folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    link_requirements(metadata.Distribution.at(next(folder.glob("site/tibpoem-*.dist-info"))), folder / "site")
    return folder / "site"


@pytest.fixture
def plain(site):
    def call(*arguments):
        command = [*PYTHON, "-m", "tibpoem_fairseq", *map(str, arguments)]
        done = subprocess.run(command, cwd=site, capture_output=True, encoding="utf-8")
        return Result(done.returncode, done.stdout, done.stderr)

    return call


def test_it_is_whole_and_under_350_mb(site):
    source = site.parent / "source"
    shipped = {path.relative_to(source) for path in (source / "tibpoem_fairseq").rglob("[!.]*") if path.is_file()}
    assert {path for path in shipped if not (site / path).exists()} == set()
    assert sum(path.stat().st_size for top in site.iterdir() for path in (top, *top.rglob("*"))) < 350e6


def test_it_writes_checks_scores_and_finds(plain, tmp_path):
    (poem := tmp_path / "poem.txt").write_text("\n".join(MOON), encoding="utf-8")
    for arguments, expected in [
        (["write", "zla ba", "--pronunciation", "--gloss"], "ཟླ་བ"),
        (["write", "月亮", "--model", "gtpm"], "ཟླ་བ"),
        (["check", poem, "--json"], '"metre"'),
        (["score", write_stanzas(tmp_path / "stanzas.jsonl", toy_stanzas(1)), "--json"], '"logprobs"'),
        (["find", "moon", "--json"], '"model_written"'),
    ]:
        result = plain(*arguments)
        assert (result.status, expected in result.out) == (0, True), result.err


def test_it_serves(site):
    command = [*PYTHON, "-m", "tibpoem_fairseq", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=site, stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc, timeout=120)
            connection.request("GET", "/api/model")
            assert 7 in json.load(connection.getresponse())["metres"]
        finally:
            server.kill()


@pytest.mark.parametrize("command", ["prepare", "export", "finetune", "evaluate", "attention"])
def test_a_command_that_needs_the_train_extra_says_so(command, plain, tmp_path):
    stanzas = write_stanzas(tmp_path / "stanzas.jsonl", toy_stanzas(60))
    arguments = {"evaluate": [stanzas], "attention": ["-o", tmp_path / "out.png"]}.get(command)
    result = plain(command, *arguments or [stanzas, "-o", tmp_path / "out"])
    assert (result.status, 'pip install ".[train]"' in result.err) == (2, True), result.err
    assert not list(tmp_path.glob("out*"))
