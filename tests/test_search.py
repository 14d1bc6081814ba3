"""The search, its rules, the layout and the ranker, with no trained network."""

import random

import numpy as np
import pytest

from tibpoem_fairseq.composing.choosers import Beam, Culling, Sampling
from tibpoem_fairseq.composing.layout import lay_out
from tibpoem_fairseq.composing.ranker import NewLines, Ranker
from tibpoem_fairseq.composing.request import Request
from tibpoem_fairseq.composing.rulebook import _strangers
from tibpoem_fairseq.composing.rules import HoldsTopic, NoLoop, NoStranger, Original, are_near_copies
from tibpoem_fairseq.composing.search import Draft, Forbidden, search
from tibpoem_fairseq.decoding.decoder import Cache, Decoder, Prediction
from tibpoem_fairseq.prosody.forms import OPEN
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, hash_gapped_lines, hash_lines
from tibpoem_fairseq.vocabulary.symbols import PAD_ID

A, B, C = 4, 5, 6


class Bigrams(Decoder):
    """A is likeliest at first, but B leads on better."""

    chances = {None: (0.5, 0.4, 0.1), A: (0.3, 0.3, 0.4), B: (0.05, 0.05, 0.9), C: (0.6, 0.3, 0.1)}

    def start(self, source, ahead=None):
        return Cache({})

    def step(self, cache, beats):
        rows = [[1e-30] * A + list(self.chances[row[-1] if row else None]) for row in beats.tolist()]
        return Prediction(np.log(rows).astype(np.float32), np.ones((len(rows), 1), np.float32)), cache

    def reorder(self, cache, rows):
        return cache


def run(chooser, beats, *rules):
    return search(Bigrams(), Cache({}), Draft.of(len(beats), np.array([beats])), rules, chooser)


def test_a_beam_finds_what_greed_misses():
    assert run(Beam(1, 1), [PAD_ID] * 2).beats.tolist() == [[A, C]]
    draft = run(Beam(1, 2), [PAD_ID] * 2)
    assert draft.beats.tolist() == [[B, C], [A, C]]
    np.testing.assert_allclose(np.exp(draft.totals), [0.36, 0.2], rtol=1e-5)


def test_a_fixed_beat_is_kept_and_scored():
    draft = run(Beam(1, 2), [PAD_ID, A])
    assert draft.beats.tolist() == [[A, A], [B, A]]
    assert np.exp(draft.totals[0]) == pytest.approx(0.15)


def test_samples_follow_the_probabilities_and_share_rows():
    chooser = Sampling([[1]], 2000, temperature=1, top_k=3)
    draft = run(chooser, [PAD_ID])
    assert draft.beats.tolist() == [[A], [B], [C]]
    np.testing.assert_allclose(np.bincount(chooser.rows) / 2000, [0.5, 0.4, 0.1], atol=0.03)


def test_a_sample_that_a_rule_gives_up_goes_on_from_another():
    class NotAfterA:
        demand = ""

        def forbids(self, draft, candidates):
            return Forbidden(np.zeros(candidates.shape, bool), draft.beats[:, 0] == A)

    draft = run(Sampling([[1]], 50, temperature=1, top_k=3), [PAD_ID] * 2, NotAfterA())
    assert set(draft.beats[:, 0]) == {B, C}
    assert np.isfinite(draft.totals).all()


def test_the_model_places_a_topic_and_the_rule_sees_that_it_does():
    lengthening = np.arange(7)[None] == A
    rule = HoldsTopic(np.array([[C, B]]), np.array([[1, 0, 1, 0, 1, 0, 0]], bool), np.array([4]), lengthening, "")
    draft = run(Sampling([[1]], 300, temperature=1, top_k=3), [PAD_ID] * 7, rule)
    starts = [next(at for at in (0, 2, 4) if row[at] == C) for row in draft.beats.tolist()]
    assert set(starts) == {0, 2, 4}
    assert all(row[at + 1] == B and row[at + 2] != A for row, at in zip(draft.beats, starts, strict=True))


@pytest.mark.parametrize(
    ("beats", "forbidden"),
    [
        ("abca?", "ab"),
        ("abcdefg.xbc?", "d"),
        ("aba?", "ab"),
        ("?bxab", "ab"),
        ("abxxxxx.abyyyyy.za?", "b"),
        ("abxxxxx.za?", ""),
    ],
)
def test_loops(beats, forbidden):
    beats = beats.replace(".", "")
    row = np.array([[PAD_ID if beat in "?_" else ord(beat) for beat in beats.ljust(28, "_")]])
    mask = NoLoop().forbids(Draft.of(7, row, beats.index("?")), np.array([list(map(ord, "abcd"))])).candidates
    assert "".join(np.array(list("abcd"))[mask[0]]) == forbidden


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_recited_line_is_reported_and_the_draft_left_alone(is_strict, poet):
    line, syllabary = syllables("ཟླ་བ་དཀར་པོ་ཤར"), poet.syllabary
    draft = Draft.of(5, np.array([[*syllabary.encode(line[:-1]), PAD_ID]]), 4)
    rule = Original(
        syllabary, [Fingerprint.of([hash_lines([line])])], np.zeros((1, 1), np.uint64), np.array([is_strict])
    )
    verdict = rule.forbids(draft, np.array([syllabary.encode(["ཤར", "ནུབ"])]))
    assert (verdict.candidates.tolist(), verdict.rows.tolist()) == ([[True, False]], [is_strict])
    assert draft.totals.tolist() == [0]


def layout_of(poet, topic_lines=4, **fields):
    brief = poet.read(Request(**fields))
    return lay_out(brief, brief.topics, topic_lines, random.Random(0))


def test_a_greeting_addresses_only_the_name_that_was_given(poet):
    briefs = [poet.read(Request(occasion="new-year", weave=name)) for name in (None, "སྒྲོལ་དཀར")]
    encode = poet.syllabary.encode
    draft = Draft.of(7, np.array([encode(["སྒྲོལ", "དཀར"]) + [PAD_ID] * 5] * 2), 2)
    rule = NoStranger(poet.syllabary, list(map(_strangers, briefs)))
    assert rule.forbids(draft, np.array([encode(["ཁྱེད", "ལ"])] * 2)).candidates.tolist() == [[True, False], [False] * 2]


def test_a_near_copy_differs_in_one_syllable(poet):
    known = Fingerprint.of([hash_gapped_lines([syllables("ནམ་མཁའི་ལམ་དུ་ཟླ་བ་ཤར"), syllables("ཆུ་བོ་འབབ")])])
    lines = ["ནམ་མཁའི་ལམ་དུ་ཟླ་བ་འཆར", "ནམ་མཁའི་ངོས་དུ་ཟླ་བ་ཤར", "ནམ་མཁའི་ལམ་དུ་ཉི་མ་ཤར"]
    beats = np.array([poet.syllabary.encode(syllables(line)) for line in lines])
    assert are_near_copies(poet.syllabary, beats, [known]).tolist() == [True, True, False]
    assert not are_near_copies(poet.syllabary, beats, []).any()


def test_a_topic_may_open_any_open_foot(poet):
    layout = layout_of(poet, topics="ཟླ་བ", template="ནམ་མཁའི *\nཤར _ _ _ _ _ _")
    assert layout.topics[0].places == [2, 4, 9, 11, 14, 16, 18, 21, 23, 25]
    assert layout.slots.count(OPEN) == 25
    assert layout_of(poet, topic_lines=1, topics="ཟླ་བ").topics[0].places == [0, 2, 4]


def test_two_topics_never_need_the_same_last_place(poet):
    first, second = layout_of(poet, topics="ཟླ་བ, ཨ་མ").topics
    assert first.latest not in second.places
    assert second.latest not in first.places


def test_a_topic_in_the_template_is_not_written_again(poet):
    (topic,) = layout_of(poet, topics="ཟླ་བ", template="*\nཟླ་བ *").topics
    assert (topic.places, topic.is_free) == ([7], False)


def test_samples_go_on_from_the_lines_that_are_judged_best():
    def judge(draft, hidden):
        return (draft.beats[:, draft.place - 1] == C).astype(np.float32)

    chooser = Culling([[seed] for seed in range(20)], 60, temperature=1, top_k=3)
    chooser.kept = 1
    draft = search(Bigrams(), Cache({}), Draft.of(1, np.full((20, 3), PAD_ID)), [], chooser, judge)
    assert set(draft.jobs) == set(range(20))
    assert (draft.beats[:, :2] == C).all()
    assert set(draft.beats[:, 2]) == {A, B, C}
    assert draft.sense.tolist() == (2 + (draft.beats[:, 2] == C)).tolist()


def test_the_ranker_adds_up_its_weights():
    beats = np.array([[[A, B, C], [9, 8, 7]], [[A, B, C], [A, B, B]]])
    lines = NewLines(beats, np.array([[-1.0] * 3, [0, 0, -6]]), np.array([[1, 0], [0, 2]]))
    ranker = Ranker({"log_prob": 2, "repeated_syllables": -1, "repeated_pairs": -3}, [0.5, 0.25], [0, 7, 0, 0])
    logits = np.array([7 - 2 + 0.5, 7 - 4 - 3 - 3 + 0.5])
    np.testing.assert_allclose(np.exp(ranker.log_chances(lines)), 1 / (1 + np.exp(-logits)), rtol=1e-5)
