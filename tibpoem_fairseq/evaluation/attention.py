"""A picture of where a model looks as it writes each syllable of a stanza."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager

from ..composing.decoders import after_start, for_network
from ..composing.poet import Poem, Poet
from ..composing.search import Scores
from ..networks.base import Network
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..resources import TIBETAN_FONT
from ..script.lines import syllables
from ..vocabulary.rows import module_source, stanza_source
from ..vocabulary.symbols import BEAT_ID, EOS_ID, LINE_BREAK_ID, style_symbol

_CELL = 0.42  # inches
_SIGNS = {LINE_BREAK_ID: "།", EOS_ID: "༄", BEAT_ID: "+"}


@dataclass
class Panel:
    title: str
    weights: Scores  # (written, read)
    written: list[str]
    read: list[str]


@torch.inference_mode()
def _weights(network: Network, source: list[int], beats: list[int]) -> Scores:
    previous = for_network(network, after_start(np.array([beats[:-1]])))
    return network.attention_weights(for_network(network, np.array([source])), previous)[0].cpu().numpy()


def attention_panels(poet: Poet, poem: Poem) -> list[Panel]:
    """Of the first stanza: a chain's attention to each line's source, or a stanza model's to the syllables so far."""
    model = poet.model
    words = [to_beats(line, poem.metre) for line in poem.syllables[:LINES_IN_STANZA]]
    words += [to_beats(syllables(topic)) for topic in poem.topics]
    syllabary = poet.syllabary.with_own(beat for word in words for beat in word)
    encoded = list(map(syllabary.encode, words))
    lines, topics = encoded[:LINES_IN_STANZA], encoded[LINES_IN_STANZA:]

    def labels(ids: Sequence[int]) -> list[str]:
        return [_SIGNS.get(index) or syllabary.symbols[index].strip("<>") for index in ids]

    if not model.is_chain:
        beats = [beat for line in lines for beat in line]
        source = stanza_source(poem.metre, syllabary.ids[style_symbol(poem.style)], topics)
        weights = _weights(model.networks["stanza"], source, beats)
        return [Panel("Mean of all heads and layers", weights, labels(beats), labels([EOS_ID, *beats[:-1]]))]
    panels = []
    for number, line in enumerate(lines):
        module = model.module_for(number) or "wpm"
        source = module_source(module, poem.metre, lines[:number], *topics[:1])
        weights = _weights(model.networks[module], source, line)
        panels.append(Panel(f"Line {number + 1}: {module.upper()}", weights, labels(line), labels(source)))
    return panels


def draw_attention(panels: Sequence[Panel]) -> Figure:
    heights, widest = [len(panel.written) for panel in panels], max(len(panel.read) for panel in panels)
    size = (1.5 * _CELL * widest + 2, _CELL * sum(heights) + len(panels))
    fontManager.addfont(TIBETAN_FONT)
    font = FontProperties(family=["Noto Serif Tibetan", "DejaVu Sans"], size=12)  # the first has no digits
    figure = Figure(figsize=size, layout="constrained")
    every_axes = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, panel in zip(every_axes, panels, strict=True):
        image = axes.imshow(panel.weights, cmap="Blues", vmin=0, vmax=1, aspect=1 / 1.5)
        axes.set_xticks(range(len(panel.read)), panel.read, fontproperties=font)
        axes.set_yticks(range(len(panel.written)), panel.written, fontproperties=font)
        axes.set_title(panel.title, loc="left")
    figure.colorbar(image, ax=every_axes, shrink=0.3, label="weight")
    figure.supxlabel("read")
    figure.supylabel("written")
    return figure
