"""How soon poems and checks come, through each interface. Run it on an idle machine."""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.request import Request as HttpRequest
from urllib.request import urlopen

from measure import BIN, measure, row

from tibpoem_fairseq import Poet
from tibpoem_fairseq.composing.request import Request

TOPICS = "ཟླ་བ ཨ་མ གངས་རི རྟ ཕ་ཡུལ མེ་ཏོག ཆར་པ གྲོགས་པོ".split()


def median_time(work: Callable[[int], object], repeats: int) -> str:
    times = []
    for seed in range(repeats + 1):
        start = time.perf_counter()
        work(seed)
        times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times[1:]):,.0f} ms"


def cold(name: str, *command: Any, repeats: int = 3) -> None:
    costs = [measure(*command, every=0.05) for _ in range(repeats)]
    row(
        name,
        f"{statistics.median(cost.seconds for cost in costs):.2f} s",
        f"{max(cost.megabytes for cost in costs):.0f} MB",
    )


def warm(model: str) -> list[str]:
    poet = Poet(model, "cpu")

    def timed(name: str, repeats: int = 9, **options: Any) -> None:
        row(
            f"Python, {model}: {name}",
            median_time(lambda seed: poet.write(TOPICS[seed % len(TOPICS)], seed=seed, **options), repeats),
            "",
        )

    timed("a poem")
    timed("a poem in metre 9", metre=9)
    timed("a template", template="*\n* གསལ\n*\n* ཤོག")
    timed("the alphabet poem", 1, acrostic="ka-bshad")
    requests = [Request(random.Random(seed).choice(TOPICS), seed=seed) for seed in range(96)]
    start = time.perf_counter()
    poems = [str(poem) for (poem,) in poet.write_all(requests)]
    row(f"Python, {model}: in bulk", f"{len(poems) / (time.perf_counter() - start):.0f} poems/s", "")
    return poems


def page() -> None:
    with subprocess.Popen(
        [BIN / "tibpoem", "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdout
        address = server.stdout.readline().decode().strip()

        def post(path: str, body: dict[str, Any]) -> bytes:
            with urlopen(
                HttpRequest(address + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
            ) as reply:
                return bytes(reply.read())

        try:
            row(
                "Page: three poems",
                median_time(lambda seed: post("api/write", {"topics": TOPICS[seed], "n": 3, "seed": seed}), 5),
                "",
            )
            row("Page: scansion", median_time(lambda _: post("api/scan", {"lines": TOPICS[:4]}), 9), "")
        finally:
            server.terminate()


def main() -> None:
    row("Work", "Time", "Memory")
    row(*["---"] * 3)
    cold('`python -c "import fairseq"`', "python", "-c", "import fairseq")
    cold("`tibpoem write`, cold", "tibpoem", "write", TOPICS[0])
    warm("gtpm")
    poems = warm("default")
    page()
    with tempfile.TemporaryDirectory() as folder:
        for name, stanzas in (("a stanza", poems[:1]), (f"{50 * len(poems):,} stanzas", 50 * poems)):
            Path(folder, "poem.txt").write_text("\n\n".join(stanzas), encoding="utf-8")
            cold(f"`tibpoem check`, {name}", "tibpoem", "check", Path(folder, "poem.txt"))


if __name__ == "__main__":
    main()
