"""Reproducing the paper, and drawing attention."""

import math
import runpy
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from forking import Forked
from running import ROOT, finish, start
from verses import MOON, STANZAS

from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.evaluation import perplexity
from tibpoem_fairseq.evaluation.arms import ARMS
from tibpoem_fairseq.evaluation.attention import attention_panels, draw_attention
from tibpoem_fairseq.evaluation.bootstrap import difference, estimate
from tibpoem_fairseq.evaluation.curves import LOG_FILE, learning_curve
from tibpoem_fairseq.evaluation.next_line import look_up
from tibpoem_fairseq.evaluation.outcome import from_own_lines, from_true_lines
from tibpoem_fairseq.evaluation.overlap import TOKENS
from tibpoem_fairseq.networks.transformer import Block, StanzaConfig
from tibpoem_fairseq.preparation.split import random_test_rows
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import syllables

SCRIPT = ROOT / "scripts" / "reproduce.py"
TINY = "model.embed_dim=16 model.encoder_hidden=8 model.decoder_hidden=16 dataset.batch_size=16".split()
TINY += ["optimization.max_update=12", "checkpoint.save_interval_updates=4", "lr_scheduler.warmup_updates=1"]
REAL = [Stanza(tuple(map(syllables, lines)), len(syllables(lines[0]))) for lines in STANZAS]


@pytest.fixture
def reproduce(monkeypatch, capsys):
    """The script in this process, with its trainings forked."""

    def forked(command, env, stdout, stderr):
        return Forked(Path(command[0]).name, command[1:], env, errors=stderr.name)

    main = runpy.run_path(SCRIPT)["main"]
    main.__globals__["subprocess"] = SimpleNamespace(Popen=forked, DEVNULL=None)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", list(map(str, [SCRIPT, *arguments])))
        capsys.readouterr()
        main()
        return capsys.readouterr()

    return call


def test_the_command_resumes_and_writes_tables_and_curves(reproduce, data, tmp_path):
    runs = tmp_path / "བོད a=b,c"
    with pytest.raises(InputError, match="'cel'"):
        reproduce(data, "-o", runs, "model.cel=gru")
    stopped = start("python", SCRIPT, data, "-o", runs, *TINY)
    while not ARMS[0].model_folder(runs).exists() and stopped.poll() is None:
        time.sleep(0.05)
    stopped.terminate()
    assert finish(stopped, check=False).status == 143

    result = reproduce(data, "-o", runs, *TINY)
    assert f"training {ARMS[0].name};" not in result.err
    assert all(learning_curve(runs / arm.name).keys() >= {4, 8, 12} for arm in ARMS)
    assert len({path.read_bytes() for path in runs.glob("*/model/?pm.safetensors")}) == len(ARMS)
    assert (runs / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert result.out == (runs / "tables.md").read_text(encoding="utf-8") + "\n"
    rows = [row.split(" | ") for row in result.out.splitlines()]
    missing = {tuple(cell == "-" for cell in row[1:5]) for row in rows if row[0] == "| CPM alone, random"}
    assert missing == {(True, True, False, False)}
    assert "Every arm had 12 updates" in result.out
    assert "| 59.27 |" in result.out

    with pytest.raises(InputError, match="other data or settings"):
        reproduce(data, "-o", runs, "--recipe", "paper")


def test_the_random_test_is_never_trained_on(data):
    from tibpoem_fairseq.plugin.config import TibetanPoemConfig
    from tibpoem_fairseq.plugin.task import TibetanPoemTask

    task = TibetanPoemTask.setup_task(TibetanPoemConfig(data=str(data), random_test=9, seed=1, train_subset="train"))
    task.load_dataset("train", epoch=2)
    view = task.dataset("train")
    assert sorted({*range(len(view.store))} - {*view.rows}) == random_test_rows(len(view.store), 9)


def test_a_curve_survives_a_kill(tmp_path):
    point = '[valid][INFO] - {{"epoch": 1, "valid_ppl": "{}", "valid_num_updates": "{}"}}\n'.format
    (tmp_path / LOG_FILE).write_text(point(90, 4) + point(80, 8) + point(70, 12)[:40] + point(81, 8) + point(71, 12))
    assert learning_curve(tmp_path) == {4: 90, 8: 81, 12: 71}


def test_a_paired_interval_finds_a_difference_that_separate_ones_hide():
    scores = np.stack([-np.random.default_rng(0).uniform(1, 5, 50), np.ones(50)], 1)
    better = scores + [0.05, 0]
    assert estimate(better, perplexity.measure).high > estimate(scores, perplexity.measure).low
    gap = difference(scores, better, perplexity.measure)
    assert gap.value == pytest.approx(math.exp(-scores[:, 0].mean()) * (1 - math.exp(-0.05)))
    assert 0 < gap.low < gap.value < gap.high


def test_the_looser_tokens():
    line = syllables("ཟླ་བ་དང")
    assert TOKENS["punctuation as tokens"](line) == ["ཟླ", "་", "བ", "་", "དང", "་", "།", "།"]
    assert list(TOKENS["characters"](line)) == list("ཟླ་བ་དང་།།")


def test_looking_up_needs_the_line_in_training():
    assert look_up(REAL[:2], REAL[:1]) == [list(REAL[0].lines[1:]), list(REAL[1].lines[:3])]


def test_from_its_own_lines_a_chain_sees_only_the_topic(poets):
    changed = [Stanza((stanza.lines[0], *stanza.lines[:0:-1]), stanza.metre) for stanza in REAL]
    own, true = from_own_lines(poets["gtpm"], REAL), from_true_lines(poets["gtpm"], REAL)
    assert own.written == from_own_lines(poets["gtpm"], changed).written
    assert own.written[0] == true.written[0]
    assert own.written[3] != true.written[3]
    assert true.estimate("perplexity", [0]).value > 1


@pytest.mark.parametrize(("model", "shapes"), [("gtpm", [(7, 4), (7, 9), (7, 17), (7, 17)]), ("default", [(28, 28)])])
@pytest.mark.filterwarnings("error:Glyph")
def test_attention_weights_are_labelled_in_a_font_that_has_every_letter(model, shapes, poets, tmp_path):
    panels = attention_panels(load_model(model, "cpu"), poets[model].write("ཟླ་བ", template="\n".join(MOON)))
    assert [panel.weights.shape for panel in panels] == [(len(one.written), len(one.read)) for one in panels] == shapes
    assert [beat for panel in panels for beat in panel.written] == list(syllables(" ".join(MOON)))
    assert all(np.allclose(panel.weights.sum(1), 1, atol=1e-4) for panel in panels)
    draw_attention(panels).savefig(tmp_path / "picture.png")


def test_the_weights_drawn_are_those_that_a_block_uses():
    block, x = Block(StanzaConfig()), torch.randn(1, 5, 256)
    bias, seen = torch.randn(4, 5, 5), []
    hook = block.attention_out.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    values = block(x, x, bias)[2]
    hook.remove()
    torch.testing.assert_close((block.attention_weights(x, x, bias) @ values).transpose(1, 2).flatten(2), seen[0])


def test_the_attention_command(tibpoem, poets, tmp_path):
    result = tibpoem("attention", "པདྨ", "ཀྲོམས་པ", "--seed", 1, "-o", tmp_path / "poem.SVG")
    assert result.out == f"{poets['gtpm'].write('པདྨ', 'ཀྲོམས་པ', seed=1)}\n"
    assert "<svg" in (tmp_path / "poem.SVG").read_text(encoding="utf-8")
    refused = tibpoem("attention", "-o", tmp_path / "poem.txt")
    assert (refused.status, ".png" in refused.err, (tmp_path / "poem.txt").exists()) == (2, True, False)
