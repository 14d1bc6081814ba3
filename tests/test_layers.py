"""Imports run one way."""

import ast

import pytest
from running import ROOT

PACKAGE = ROOT / "tibpoem_fairseq"
LAYERS = [
    "script",
    "prosody",
    "words",
    "vocabulary",
    "documents",
    "extraction",
    "library",
    "preparation",
    "decoding",
    "proofreading",
    "networks",
    "composing",
    "checking",
    "plugin",
    "evaluation",
    "web",
    "commands",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level != 1:
            yield (node.module or "").partition(".")[0]


def test_every_folder_of_code_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == {*LAYERS, "tasks"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_what_is_below_it(layer):
    forbidden = {*LAYERS[LAYERS.index(layer) + 1 :], "tibpoem_fairseq"}
    forbidden |= {"torch"} if layer not in ("networks", "plugin", "evaluation") else set()
    forbidden |= {"fairseq", "fairseq_cli"} if layer != "plugin" else set()
    assert [
        (path.name, name) for path in (PACKAGE / layer).glob("*.py") for name in imports(path) if name in forbidden
    ] == []
