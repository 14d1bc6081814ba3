import itertools

import numpy as np
import pytest
import torch

from tibpoem_fairseq.decoding.decoder import padded_ids
from tibpoem_fairseq.decoding.divided import on_threads
from tibpoem_fairseq.decoding.graph import GraphDecoder
from tibpoem_fairseq.decoding.pool import Pool
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.networks.attention import LuongAttention
from tibpoem_fairseq.networks.bilstm import BiLSTMConfig, BiLSTMLuong
from tibpoem_fairseq.networks.decoder import TorchDecoder
from tibpoem_fairseq.networks.graphs import derive_graphs
from tibpoem_fairseq.networks.storage import build_network, describe, weights_of
from tibpoem_fairseq.networks.transformer import StanzaConfig, StanzaTransformer
from tibpoem_fairseq.plugin.tables import touch_only_rows_used
from tibpoem_fairseq.plugin.views import padded
from tibpoem_fairseq.vocabulary.rows import line_source, stanza_source
from tibpoem_fairseq.vocabulary.symbols import ANY_STYLE_ID, EOS_ID, PAD_ID, RESERVED

FIRST, SIZE = len(RESERVED), len(RESERVED) + 12


def bilstm(**options):
    torch.manual_seed(0)
    sizes = {"embed_dim": 24, "encoder_hidden": 24, "decoder_hidden": 32, "dropout": 0.0}
    return BiLSTMLuong(BiLSTMConfig(**sizes | options), SIZE)


def transformer(heads_per_key=2):
    torch.manual_seed(0)
    network = StanzaTransformer(StanzaConfig(32, 2, 4, 64, 4096, 8, FIRST + 4, 0.0, heads_per_key), SIZE)
    for parameter in network.parameters():  # many start at zero, which would hide a leak
        parameter.data += 0.1 * torch.randn_like(parameter)
    return network


VARIANTS = [
    *({"cell": cell, "input_feeding": feeding} for cell in ("lstm", "gru", "rnn") for feeding in ("on", "off")),
    *(
        {"attention": kind, "attention_score": score}
        for kind, score in itertools.product(("local", "global"), ("dot", "general", "concat"))
    ),
    {"attention": "none", "encoder_directions": 1, "encoder_hidden": 32, "cell": "rnn"},
    {"attention": "none", "encoder_directions": 1, "encoder_layers": 1, "decoder_layers": 1, "cell": "rnn"},
    {"attention": "none", "encoder_layers": 1},
    {"tied_output": "on", "countdown": "on", "common_syllables": FIRST + 4},
    None,
]


def example(options):
    network = (transformer() if options is None else bilstm(**options)).eval()
    topics = [[FIRST + 1], list(range(FIRST, FIRST + 11))]
    sources = [
        stanza_source(7, ANY_STYLE_ID, [topic]) if options is None else line_source(7, [topic]) for topic in topics
    ]
    previous = torch.randint(FIRST, SIZE, (2, 28 if options is None else 7))
    previous[:, 0] = EOS_ID
    return network, sources, previous


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_padding_and_batch_mates_change_nothing(options):
    network, sources, previous = example(options)
    torch.testing.assert_close(
        network(padded(sources), previous)[:1], network(padded(sources[:1]), previous[:1]), atol=1e-5, rtol=0
    )


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_step_by_step_equals_all_at_once(options):
    """Which also shows that no position sees a later one."""
    network, sources, previous = example(options)
    ahead = torch.where(torch.rand(previous.shape) < 0.2, previous.roll(-1, 1), PAD_ID)
    state, steps = network.start(padded(sources), ahead), []
    for done in range(previous.shape[1]):
        hidden, state = network.advance(state, previous[:, : done + 1], done)
        steps.append(hidden)
    torch.testing.assert_close(torch.cat(steps, 1), network(padded(sources), previous, ahead), atol=1e-5, rtol=0)


@pytest.mark.parametrize("options", [VARIANTS[0], VARIANTS[-2], None], ids=str)
def test_half_precision_gives_about_the_same_loss(options):
    network, sources, previous = example(options)
    losses = [
        network.to(kind).output.total_loss(
            network(padded(sources), previous, previous).flatten(0, 1), previous.flatten()
        )
        for kind in (torch.float32, torch.float16)
    ]
    torch.testing.assert_close(*losses, rtol=0.01, atol=0)


def test_the_two_level_softmax_is_a_distribution_and_gives_the_loss():
    output, hidden, target = transformer().output, torch.randn(SIZE, 32), torch.arange(SIZE)
    log_probs = output.log_probs(hidden)
    torch.testing.assert_close(log_probs.exp().sum(1), torch.ones(SIZE))
    torch.testing.assert_close(output.total_loss(hidden, target), -log_probs.diag().sum())


def test_heads_that_share_keys_equal_heads_with_copies_of_them():
    (shared, sources, previous), plain = example(None), transformer(heads_per_key=1).eval()
    weights = shared.state_dict()
    for name in [name for name in weights if "query_key_value" in name]:
        queries, others = weights[name].split(32)
        weights[name] = torch.cat([queries, others.view(4, 8, 32).repeat_interleave(2, 0).flatten(0, 1)])
    plain.load_state_dict(weights)
    inputs = padded(sources), previous
    torch.testing.assert_close(shared(*inputs), plain(*inputs))
    torch.testing.assert_close(shared.attention_weights(*inputs), plain.attention_weights(*inputs))


def test_a_fixed_beat_is_seen_before_its_place_only():
    network, sources, previous = example(None)
    ahead = torch.full_like(previous, PAD_ID)
    without = network._inputs(network.start(padded(sources), ahead), previous, torch.arange(28))
    ahead[:, 10] = FIRST
    differs = (network._inputs(network.start(padded(sources), ahead), previous, torch.arange(28)) != without).any(2)
    assert differs[0].tolist() == [True] * 10 + [False] * 18


def test_local_attention_stays_in_its_window():
    weights = LuongAttention(8, 8, "dot", window=2)(
        torch.randn(3, 5, 8), torch.randn(3, 20, 8), torch.zeros(3, 20, dtype=torch.bool)
    )
    assert set((weights > 0).sum(2).flatten().tolist()) <= {4, 5}


@pytest.mark.parametrize(("feeding", "calls"), [("off", 1), ("on", 0)])
def test_without_input_feeding_the_kernel_gets_the_whole_line(feeding, calls):
    network, sources, previous = example({"input_feeding": feeding})
    seen = []
    network.decoder.register_forward_hook(lambda *_: seen.append(1))
    network(padded(sources), previous)
    assert len(seen) == calls


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
def test_each_cell_learns_to_reverse_a_line(cell):
    network = bilstm(
        cell=cell, encoder_layers=1, decoder_layers=1, attention="global", input_feeding="off", countdown="on"
    )
    optimiser = torch.optim.Adam(network.parameters(), 0.01)

    def predictions():
        lines = torch.randint(FIRST, SIZE, (64, 5))
        previous = torch.cat([torch.full((64, 1), EOS_ID), lines.flip(1)[:, :-1]], 1)
        hidden = network(padded([line_source(5, [line]) for line in lines.tolist()]), previous)
        return network.output.log_probs(hidden).flatten(0, 1), lines.flip(1).flatten()

    for _ in range(300):
        optimiser.zero_grad()
        torch.nn.functional.nll_loss(*predictions()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
    log_probs, target = predictions()
    assert (log_probs.argmax(1) == target).float().mean() > 0.9


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.05)])
def test_a_saved_network_is_the_same(int8, tolerance):
    network, sources, previous = example(None)
    loaded = build_network(describe(network), weights_of(network, int8), SIZE)
    torch.testing.assert_close(
        loaded(padded(sources), previous), network(padded(sources), previous), atol=tolerance, rtol=0
    )


def graph_decoder(network, int8, folder):
    weights, graphs = weights_of(network, int8), {}
    for name, (graph, wanted) in derive_graphs(network, weights).items():
        (folder / name).write_bytes(graph)
        graphs[folder / name] = wanted
    return GraphDecoder(graphs, weights, SIZE)


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_the_graph_and_the_module_agree(options, tmp_path):
    network, sources, previous = example(options)
    source, beats, rows = padded_ids(sources), previous[:, 1:].numpy(), np.array([1, 1, 0])
    ahead = np.where(np.arange(beats.shape[1]) % 4 == 3, beats, PAD_ID)
    results = []
    for decoder in (graph_decoder(network, False, tmp_path), TorchDecoder(network)):
        _, cache = decoder.step(decoder.start(source, ahead), beats[:, :2])
        results.append((*decoder.step(decoder.reorder(cache, rows), beats[rows, :3])[0], *decoder.score(source, beats)))
    for ours, theirs in zip(*results, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-4)


@pytest.mark.parametrize("options", [VARIANTS[0], None], ids=str)
def test_the_graph_in_8_bits_is_close_and_ignores_batch_mates(options, tmp_path, monkeypatch):
    monkeypatch.setattr("tibpoem_fairseq.networks.storage._SMALLEST_QUANTISED", 500)
    network, sources, previous = example(options)
    decoder, beats = graph_decoder(network, True, tmp_path), previous[:, 1:].numpy()
    together = decoder.score(padded_ids(sources), beats)
    assert 1e-5 < np.abs(together - TorchDecoder(network).score(padded_ids(sources), beats)).mean() < 0.05
    np.testing.assert_allclose(decoder.score(padded_ids(sources[:1]), beats[:1]), together[:1], atol=1e-5)


def test_rows_that_begin_alike_are_scored_as_if_alone(tmp_path):
    network, sources, _ = example(None)
    chance = np.random.default_rng(0)
    source, beats = padded_ids(sources)[chance.integers(2, size=20)], chance.integers(FIRST, FIRST + 2, (20, 9))
    scores = graph_decoder(network, False, tmp_path).score(source, beats)
    np.testing.assert_allclose(scores, TorchDecoder(network).score(source, beats), atol=2e-4)


@pytest.mark.parametrize("options", [VARIANTS[0], None], ids=str)
def test_rows_may_multiply_and_die_on_any_number_of_threads(options, tmp_path):
    network, sources, _ = example(options)
    graph, results = graph_decoder(network, False, tmp_path), []
    for decoder, threads in ((graph, 1), (graph, 3), (TorchDecoder(network), 1)):
        with on_threads(threads):
            chance, cache, beats = np.random.default_rng(0), decoder.start(padded_ids(sources)), np.zeros((2, 0), int)
            for size in (30, 17, 400, 300, 600, 3, 26, 26):
                log_probs, cache = decoder.step(cache, beats)
                rows = chance.integers(len(beats), size=size)
                cache, beats = decoder.reorder(cache, rows), np.c_[beats[rows], chance.integers(FIRST, SIZE, size)]
            results.append(log_probs)
    np.testing.assert_allclose(results[0], results[1], atol=1e-5)
    np.testing.assert_allclose(results[0], results[2], atol=2e-4)


def test_a_pool_shares_the_slots_of_a_common_start_and_reuses_those_of_dead_rows():
    pool, slots = Pool(1, 1, 1), np.empty((1, 0), np.int64)
    for place in range(20):
        slots = pool.add(slots[[-1] * 40], np.arange(40, dtype=np.float32) + 100 * place)
    assert slots.max() < 20 + 40
    assert pool.vectors[slots[3]].ravel().tolist() == [*range(39, 1900, 100), 1903]


def test_adding_only_the_rows_used_gives_the_same_gradients():
    gradients = []
    for prepare in (touch_only_rows_used, lambda network: None):
        network, sources, previous = example(None)
        prepare(network)
        for size in (5, 9):
            network(padded(sources), previous[:, :size]).square().sum().backward()
        gradients.append(network.pairs.weight.grad)
    assert gradients[0].any()
    torch.testing.assert_close(*gradients)


def test_a_topic_is_owed_until_it_is_written():
    network, previous = transformer(), torch.tensor([[EOS_ID, FIRST, FIRST + 1, FIRST + 2, FIRST + 3]])
    openings = network.start(padded([stanza_source(7, ANY_STYLE_ID, [[FIRST + 2, FIRST]])]))["openings"]
    assert network._owed(openings, previous, torch.arange(5))[0].any(1).tolist() == [True] * 3 + [False] * 2


def test_prose_in_a_batch_leaves_its_verse_alone():
    network, sources, previous = example(None)
    clauses = torch.zeros(2, 28, 2, dtype=torch.long)
    clauses[1] = torch.tensor([(place, 28) for place in range(28)])
    differs = network(padded(sources), previous, clauses=clauses) != network(padded(sources), previous)
    assert differs.flatten(1).any(1).tolist() == [False, True]


def test_a_wrong_option_is_named():
    with pytest.raises(InputError, match="attention_score must be one of dot, general, concat"):
        bilstm(attention_score="cosine")
