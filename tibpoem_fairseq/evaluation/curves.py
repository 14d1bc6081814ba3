"""Learning curves, from fairseq's JSON logs."""

import json
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

LOG_FILE = "hydra_train.log"
_PANELS = {
    "Cells (SPM)": {"spm-rnn": "plain RNN", "spm-gru": "GRU", "spm": "LSTM", "spm-textbook": "textbook"},
    "Attention (SPM)": {"spm": "local", "spm-reseeded": "local, another seed", "spm-global": "global"},
    **{
        f"Embeddings ({module.upper()})": {module: "Word2Vec", f"{module}-random": "random"}
        for module in ("wpm", "spm", "cpm")
    },
}


def logged(log: str) -> Iterator[dict[str, str]]:
    for row in log.splitlines():
        if row.endswith('"}') and '{"epoch"' in row:  # a kill may cut a row short, and the next run go on from there
            yield json.loads(row[row.rindex('{"epoch"') :])


def learning_curve(run: Path) -> dict[int, float]:
    """Validation perplexity by update. Where a resumed run repeats an update, the later figure stands."""
    records = logged((run / LOG_FILE).read_text(encoding="utf-8"))
    points = {
        int(record["valid_num_updates"]): float(record["valid_ppl"]) for record in records if "valid_ppl" in record
    }
    return dict(sorted(points.items()))


def draw_curves(runs: Path) -> Figure:
    figure = Figure(figsize=(12, 7), layout="constrained")
    for number, (title, arms) in enumerate(_PANELS.items(), 1):
        axes = figure.add_subplot(2, 3, number + (number > 2), title=title, xlabel="updates", yscale="log")
        for arm, label in arms.items():
            curve = learning_curve(runs / arm)
            axes.plot(list(curve), list(curve.values()), marker=".", label=label)
        axes.yaxis.set_major_formatter(LogFormatter())
        axes.yaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 1)))
        axes.legend()
    figure.supylabel("validation perplexity as fairseq logs it, line ends included")
    return figure
