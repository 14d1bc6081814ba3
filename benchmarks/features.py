"""Every feature through each interface, small and large. Run it on an idle machine."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any
from urllib.request import Request as HttpRequest
from urllib.request import urlopen

from measure import BIN, heading, measure, median_seconds, row

from tibpoem_fairseq import Poet, check
from tibpoem_fairseq.composing.scoring import score_stanzas
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation import report
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.resources import PACKAGE
from tibpoem_fairseq.script.lines import write_line, write_word

TOPICS = list(map(write_word, report.TOPICS))
BOOK = 1000  # stanzas
FORMS: dict[str, dict[str, Any]] = {
    "A poem": {},
    "A poem in metre 9": {"metre": 9},
    "A template": {"template": "*\n* གསལ\n*\n* ཤོག"},
    "Five other second lines": {
        "template": "ནམ་མཁའི་ལམ་དུ་ཟླ་བ་ཤར\n*\nམཚོ་ཡི་ངོས་ལ་གཟུགས་བརྙན་སྣང\nབདག་གི་སེམས་ལ་དགའ་བ་སྐྱེས",
        "n": 5,
    },
    "A woven name": {"weave": "བསྟན་འཛིན་རྒྱ་མཚོ"},
    "The alphabet poem": {"acrostic": "ka-bshad"},
    "Fifty stanzas": {"stanzas": 50},
    "A hundred poems": {"n": 100},
}


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms" if seconds >= 0.001 else "under 1 ms"


def warm(work: Callable[[], object], is_long: bool) -> str:
    return shown(median_seconds(work, repeats=1 if is_long else 7)[0])


def cold(*command: Any, repeats: int = 1) -> str:
    costs = [measure(*command, every=0.1) for _ in range(repeats)]
    return f"{shown(statistics.median(cost.seconds for cost in costs))}, {max(cost.megabytes for cost in costs):.0f} MB"


def post(address: str, path: str, **body: Any) -> bytes:
    content = json.dumps(body, ensure_ascii=False).encode()
    with urlopen(HttpRequest(f"{address}api/{path}", content, {"Content-Type": "application/json"})) as reply:
        return bytes(reply.read())


def cold_start() -> None:
    works = (partial(measure, *command) for command in (("tibpoem", "write", "ཟླ་བ"), ("python", "-c", "import torch")))
    ours, theirs = median_seconds(*works, repeats=5)
    heading("A poem from a cold start", "`import torch`", "Ratio")
    row(shown(ours), shown(theirs), f"{ours / theirs:.2f}")


def writing(address: str) -> None:
    heading("Writing", "Command", "Python", "Page", "Python, `gtpm`")
    default, gtpm, seeds = Poet("default"), Poet("gtpm"), count()

    def write(send: Callable[..., object], form: dict[str, Any]) -> None:
        seed = next(seeds)
        send(TOPICS[seed % len(TOPICS)], **{"n": 1, "seed": seed} | form)

    def through_page(topic: str, **form: Any) -> None:
        post(address, "write", topics=[topic], **form)

    for name, form in FORMS.items():
        options = [part for key, value in form.items() for part in ("-n" if key == "n" else f"--{key}", value)]
        is_long = form.keys() & {"stanzas", "acrostic"} or form.get("n", 1) > 5
        senders = (default.write_several, through_page, gtpm.write_several)
        times = (warm(partial(write, send, form), bool(is_long)) for send in senders)
        row(name, cold("tibpoem", "write", TOPICS[0], *options, repeats=1 if form else 3), *times)


def once_each(work: Callable[[Any], object], inputs: list[Any]) -> str:
    """The median. No input is repeated, since `check` remembers what it has seen."""
    seconds = []
    for one in inputs:
        start = time.perf_counter()
        work(one)
        seconds.append(time.perf_counter() - start)
    return shown(statistics.median(seconds))


def reading(address: str, stanzas: list[Stanza], folder: Path) -> None:
    heading("Reading", "Command", "Python", "Page")
    model = Poet().model
    for name, books in (("1 stanza", [[one] for one in stanzas[-7:]]), (f"{BOOK:,} stanzas", [stanzas[:BOOK]])):
        texts = ["\n\n".join("\n".join(map(write_line, stanza.lines)) for stanza in book) for book in books]
        (folder / "book.txt").write_text(texts[0], encoding="utf-8")
        (folder / "book.jsonl").write_bytes(b"".join(stanza.to_json() for stanza in books[0]))
        page = once_each(lambda text: post(address, "check", text=text), texts)
        row(f"`check`, {name}", cold("tibpoem", "check", folder / "book.txt"), once_each(check, texts), page)
        scoring = once_each(partial(score_stanzas, model), books)
        row(f"`score`, {name}", cold("tibpoem", "score", folder / "book.jsonl", "--json"), scoring, "")
    row("`attention`", cold("tibpoem", "attention", TOPICS[0], "-o", folder / "picture.png"), "", "")


def interactive(data: Path, checkpoints: dict[str, str], stanzas: list[Stanza], folder: Path) -> None:
    heading("`fairseq-interactive`", "1 input", "500, one at a time", "500, with `--buffer-size 500 --batch-size 500`")
    inputs = {"SPM, a line": [write_line(stanza.lines[0]) for stanza in stanzas], "GTPM, a topic": TOPICS}
    for name, path in checkpoints.items():
        times = []
        for size, batch in ((1, 1), (500, 1), (500, 500)):
            (folder / "typed.txt").write_text("\n".join(islice(cycle(inputs[name]), size)), encoding="utf-8")
            plugin = ["--user-dir", PACKAGE, "--task", "tibetan_poem", "--path", path, "--input", folder / "typed.txt"]
            times.append(cold("fairseq-interactive", data, *plugin, "--buffer-size", batch, "--batch-size", batch))
        row(name, *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, help="a folder that scripts/train_gtpm.sh filled")
    args = parser.parse_args()
    data = args.checkpoints / "data"
    stanzas = list(read_stanzas(data / "test.jsonl"))
    wpm, spm, cpm = (str(args.checkpoints / module / "checkpoint_last.pt") for module in ("wpm", "spm", "cpm"))
    cold_start()
    command = [str(BIN / "tibpoem"), "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
    ):
        try:
            address = next(iter(server.stdout or ())).strip()
            writing(address)
            reading(address, stanzas, Path(folder))
        finally:
            server.terminate()
        interactive(data, {"SPM, a line": spm, "GTPM, a topic": f"{wpm}:{spm}:{cpm}"}, stanzas, Path(folder))
    print(f"\n`import fairseq` alone: {cold('python', '-c', 'import fairseq', repeats=3)}")


if __name__ == "__main__":
    main()
