"""A picture of where a model looks as it writes each syllable of a stanza."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager

from ..composing.model import Model
from ..composing.poet import Poem
from ..composing.syllabary import Syllabary
from ..decoding.chain import ChainDecoder
from ..decoding.decoder import Decoder, Floats, after_start
from ..networks.decoder import TorchDecoder
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..resources import TIBETAN_FONT
from ..script.lines import syllables
from ..vocabulary.rows import module_source
from ..vocabulary.symbols import BEAT_ID, EOS_ID, LINE_BREAK_ID

_CELL = 0.42  # inches
_SIGNS = {LINE_BREAK_ID: "།", EOS_ID: "༄", BEAT_ID: "+"}


@dataclass
class Panel:
    title: str
    weights: Floats  # (written, read)
    written: list[str]
    read: list[str]


@torch.inference_mode()
def _weights(decoder: Decoder, source: list[int], beats: list[int]) -> Floats:
    assert isinstance(decoder, TorchDecoder)
    inputs = map(decoder.tensor, (np.array([source]), after_start(np.array([beats[:-1]]))))
    return decoder.network.attention_weights(*inputs)[0].cpu().numpy()


def attention_panels(model: Model, poem: Poem) -> list[Panel]:
    """Of the first stanza: a chain's attention to each line's source, or a stanza model's to the syllables so far.

    The model must have been loaded with a torch device.
    """
    words = [to_beats(line, poem.metre) for line in poem.syllables[:LINES_IN_STANZA]]
    words += [to_beats(syllables(topic)) for topic in poem.topics]
    syllabary = Syllabary(model.vocabulary).with_own(beat for word in words for beat in word)
    encoded = list(map(syllabary.encode, words))
    lines, topics = encoded[:LINES_IN_STANZA], encoded[LINES_IN_STANZA:]

    def labels(ids: Sequence[int]) -> list[str]:
        return [_SIGNS.get(index) or syllabary.symbols[index].strip("<>") for index in ids]

    decoder = model.decoder
    if not isinstance(decoder, ChainDecoder):
        beats = [beat for line in lines for beat in line]
        source = model.source(poem.metre, topics, poem.style, poem.occasion)
        weights = _weights(decoder, source, beats)
        return [Panel("Mean of all heads and layers", weights, labels(beats), labels([EOS_ID, *beats[:-1]]))]
    panels = []
    for number, line in enumerate(lines):
        module = decoder.module_for(number) or "wpm"
        source = module_source(module, poem.metre, lines[:number], *topics[:1])
        weights = _weights(model.decoders[module], source, line)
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
