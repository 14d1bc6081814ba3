"""The search, its rules, the layout and the ranker, with no trained network."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tibpoem_fairseq.composing.choosers import Beam, Culling, Sampling
from tibpoem_fairseq.composing.judge import line_scores
from tibpoem_fairseq.composing.model import Settings
from tibpoem_fairseq.composing.placing import lay_out
from tibpoem_fairseq.composing.precedents import Precedents, subject_of, subjects_of
from tibpoem_fairseq.composing.ranker import NewLines, Ranker
from tibpoem_fairseq.composing.request import Request
from tibpoem_fairseq.composing.rules import HoldsTopic, NoLoop, Original
from tibpoem_fairseq.composing.search import Draft, Forbidden, _likeliest, search
from tibpoem_fairseq.decoding.decoder import Cache, Decoder
from tibpoem_fairseq.prosody.forms import OPEN
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, hash_lines
from tibpoem_fairseq.vocabulary.symbols import PAD_ID, TOPIC_END_ID

A, B, C = 4, 5, 6


class Bigrams(Decoder):
    """A is likeliest at first, but B leads on better."""

    chances = {None: (0.5, 0.4, 0.1), A: (0.3, 0.3, 0.4), B: (0.05, 0.05, 0.9), C: (0.6, 0.3, 0.1)}

    def start(self, source, ahead=None):
        return Cache({})

    def step(self, cache, beats):
        rows = [[1e-30] * A + list(self.chances[row[-1] if row else None]) for row in beats.tolist()]
        return np.log(rows).astype(np.float32), cache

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


def test_a_greeting_opens_its_lines_with_the_name(poet):
    assert sorted(layout_of(poet, occasion="new-year", weave="བསྟན་འཛིན་སྒྲོལ་མ").marked) == [0, 1, 7, 8]


def test_precedents_tell_which_parts_of_a_line_were_met_and_on_which_subject():
    moon, rain = [0, 0, 90, 91, TOPIC_END_ID], [0, 0, 92, TOPIC_END_ID, PAD_ID]
    precedents = Precedents.of([(moon, range(20, 48))] * 12 + [(rain, range(50, 78))])
    one_off, spliced = [20, 21, 22, 23, 24, 25, 99], [20, 21, 22, 23, 54, 55, 56]
    shares = precedents.shares(np.array([one_off, spliced, spliced]), subjects_of(np.array([moon, moon, rain])))
    assert (6 * shares["pairs"]).round().tolist() == [5, 5, 5]
    assert (6 * shares["subject_pairs"]).round().tolist() == [5, 3, 2]
    assert (3 * shares["foot_with_foot"]).round().tolist() == [3, 1, 1]
    assert (shares["all_but_one"] > 0).tolist() == [True, False, False]
    assert [precedents.is_familiar(subject_of(source)) for source in (moon, rain)] == [True, False]
    assert [precedents.has_every_pair(np.array([line])) for line in (spliced[:4] + [24], spliced)] == [True, False]


def test_a_pair_is_stale_by_its_uses_in_all_or_on_the_subject():
    moon, rain = [0, 0, 90, 91, TOPIC_END_ID], [0, 0, 92, TOPIC_END_ID, PAD_ID]
    others = [([0, 0, 93, TOPIC_END_ID], range(100, 128))] * 5000
    precedents = Precedents.of([*others, *[(moon, range(20, 48))] * 2, (moon, range(50, 78))])
    lines = np.array([range(100, 107), range(20, 27), range(20, 27), range(50, 57), range(200, 207)])
    staleness = precedents.staleness(lines, subjects_of(np.array([rain, moon, rain, moon, moon])))
    np.testing.assert_allclose(staleness, [1, 2 / 3, 0, 1 / 3, 0], atol=1e-6)


def test_a_line_pays_for_each_lack_of_originality_but_a_greeting_not_for_stock_phrases(poet):
    model, line = poet.model, np.array([[range(20, 27)]] * 2)
    sources = [model.source(7, [[90]]), model.source(7, occasion="wedding")]
    precedents = Precedents.of([(sources[0], range(20, 48))])
    lines = NewLines(line, np.full((2, 7), -1.0), np.zeros(2), subjects_of(np.array(sources)), precedents)

    def cost(**costs):
        charging = replace(model, settings=Settings(**costs), precedents=precedents)
        return model.ranker.log_chances(lines) - line_scores(charging, lines)

    np.testing.assert_allclose(cost(), 0, atol=1e-6)
    np.testing.assert_allclose(cost(near_copy_cost=2), 2, atol=1e-6)
    np.testing.assert_allclose(cost(stock_cost=2), [2, 0], atol=1e-6)
    np.testing.assert_allclose(cost(obvious_cost=10), 10 * np.exp(-7), rtol=0.01)
    np.testing.assert_allclose(cost(obvious_cost=1e9), 1, atol=1e-6)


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


class LikesC:
    def __init__(self, reads_on):
        self.reads_on, self.seen = reads_on, []

    def __call__(self, draft, after):
        self.seen.append((draft.beats[:, draft.place - 1].copy(), after))
        return (draft.beats[:, draft.place - 1] == C).astype(np.float32)


def test_a_judge_is_shown_what_the_network_predicts_after_each_line():
    judge = LikesC(reads_on=True)
    search(Bigrams(), Cache({}), Draft.of(2, np.full((1, 6), PAD_ID)), [], Sampling([[1]], 9, 1, 3), judge)
    assert len(judge.seen) == 3
    for last, after in judge.seen:
        np.testing.assert_allclose(np.exp(after[:, A:]), [Bigrams.chances[beat] for beat in last], rtol=1e-5)


def test_samples_go_on_from_the_lines_that_are_judged_best():
    judge = LikesC(reads_on=False)
    chooser = Culling([[seed] for seed in range(20)], 60, temperature=1, top_k=3)
    chooser.kept = 1
    draft = search(Bigrams(), Cache({}), Draft.of(1, np.full((20, 3), PAD_ID)), [], chooser, judge)
    assert set(draft.jobs) == set(range(20))
    assert (draft.beats[:, :2] == C).all()
    assert set(draft.beats[:, 2]) == {A, B, C}
    assert draft.scores.tolist() == (2 + (draft.beats[:, 2] == C)).tolist()


def test_the_ranker_adds_up_its_weights():
    beats = np.array([[[A, B, C], [9, 8, 7]], [[A, B, C], [A, B, B]]])
    lines = NewLines(beats, np.array([[-1.0] * 3, [0, 0, -6]]), np.array([1, 2]), np.zeros(2, np.uint64), None)
    ranker = Ranker({"log_prob": 2, "repeated_syllables": -1, "repeated_pairs": -3, "verdict": 0.5}, [0, 7, 0, 0])
    logits = np.array([7 - 2 + 0.5, 7 - 4 - 3 - 3 + 1])
    np.testing.assert_allclose(np.exp(ranker.log_chances(lines)), 1 / (1 + np.exp(-logits)), rtol=1e-5)


@pytest.mark.parametrize(("size", "count"), [(7, 7), (300, 11), (1003, 11), (7238, 32)])
def test_the_shortlist_is_exactly_the_likeliest(size, count):
    log_probs = np.random.default_rng(size).permutation(9 * size).reshape(9, size).astype(np.float32)
    log_probs[0].sort()  # so that the best are in the columns left over from the groups
    columns, values = _likeliest(log_probs, count)
    assert columns.tolist() == np.argsort(-log_probs)[:, :count].tolist()
    assert values.tolist() == np.sort(log_probs)[:, : -count - 1 : -1].tolist()
