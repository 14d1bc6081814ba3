import json
import signal

import pytest
from running import PLUGIN, QUICK, TINY_LSTM, TINY_STANZA, Result, run, start, together
from verses import marked_toys, toy_stanzas, write_stanzas

from tibpoem_fairseq.commands.main import main


@pytest.fixture
def tibpoem(capsys, caplog):
    """The command line, in this process."""

    def call(*arguments):
        caplog.clear()
        handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
        status = main(list(map(str, arguments)))
        for number, handler in handlers.items():
            signal.signal(number, handler)
        out, err = capsys.readouterr()
        return Result(status, out, "\n".join([*caplog.messages, err]))

    return call


@pytest.fixture(scope="session")
def poets():
    from tibpoem_fairseq import Poet

    return {name: Poet(name, "cpu") for name in ("default", "gtpm")}


@pytest.fixture(scope="session")
def poet(poets):
    return poets["default"]


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A data-bin folder whose 13 test stanzas fill no batch evenly."""
    folder = tmp_path_factory.mktemp("data")
    stanzas, test = (
        write_stanzas(folder / "all.jsonl", toy_stanzas(240)),
        write_stanzas(folder / "test.jsonl", toy_stanzas(13, seed=1)),
    )
    run("tibpoem", "prepare", stanzas, "--test", test, "-o", folder / "bin")
    return folder / "bin"


@pytest.fixture(scope="session")
def marks(tmp_path_factory):
    path = tmp_path_factory.mktemp("marks") / "marked.jsonl"
    path.write_text("\n".join(map(json.dumps, marked_toys(200))))
    return path


@pytest.fixture(scope="session")
def checkpoints(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    modules = {"wpm": TINY_LSTM, "spm": TINY_LSTM, "cpm": TINY_LSTM, "stanza": TINY_STANZA}
    together(
        *(
            start(
                "fairseq-train",
                data,
                *PLUGIN,
                "--poem-module",
                module,
                *arch,
                *QUICK,
                "--max-update",
                40,
                "--save-dir",
                folder / module,
            )
            for module, arch in modules.items()
        )
    )
    return {module: folder / module / "checkpoint_last.pt" for module in modules}
