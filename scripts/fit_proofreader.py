#!/usr/bin/env python3
"""Fit the weights, costs and margin by which `check` finds wrong words, on slips planted in sound stanzas.

Give stanzas that neither the model nor the tables of n-grams have seen, and never a test set.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.composing.model import Model
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation.planting import MAIN_KINDS, Planted, Planter
from tibpoem_fairseq.proofreading.confusions import Kind
from tibpoem_fairseq.proofreading.proofreader import batches, weigh
from tibpoem_fairseq.proofreading.weights import WEIGHTS, WEIGHTS_FILE
from tibpoem_fairseq.prosody.stanza import Stanza

MOST_STANZAS = 600  # of each file
OF_EACH_KIND, OF_EACH_LESSER_KIND = 50, 30
SOUND_WEIGHT = 3  # most verse has no slip
RIDGE = 0.1
EVERYDAY_BONUSES = (0, 0.5, 1, 1.5, 2)


def plant(planter: Planter, stanzas: list[Stanza]) -> list[Planted]:
    planted = planter.plant_all(stanzas[::2]) + planter.plant_all(stanzas[1::2], by_use=True)
    for kind in planter.kinds:
        planted += planter.plant_all(stanzas, OF_EACH_KIND if kind in MAIN_KINDS else OF_EACH_LESSER_KIND, [kind])
    return planted


def corrections(model: Model, stanzas: list[Stanza], planted: list[Planted]) -> tuple[np.ndarray, ...]:
    """For each that is shortlisted: its stanza, the sound ones coming last; its evidence; and whether it is right."""
    owners, evidence, is_right = [], [], []
    for passages in batches(model, [slip.stanza for slip in planted] + stanzas):
        found = weigh(model, passages)
        costs = -np.eye(len(Kind))[found.kind]
        evidence.append(np.column_stack([*(found.evidence[name] for name in WEIGHTS), costs]))
        for row, place, right in zip(found.passage, found.place, found.right, strict=True):
            owner, correction = passages[row].stanza, (*passages[row].locate(place), model.vocabulary.symbols[right])
            owners.append(owner)
            is_right.append(owner < len(planted) and planted[owner][1:] == correction)
    return np.array(owners), np.concatenate(evidence), np.array(is_right)


def fit(owners: np.ndarray, evidence: np.ndarray, is_right: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A softmax over a stanza's corrections, and making none, which scores 0."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = evidence @ weights
        odds = np.exp(scores.clip(max=60))
        totals = 1 + np.bincount(owners, odds, len(shares))
        costs = weights[len(WEIGHTS) :]
        spread = np.concatenate([weights[: len(WEIGHTS)], costs - costs.mean()])
        slope = evidence.T @ ((shares / totals)[owners] * odds - is_right) + 2 * RIDGE * spread
        return shares @ np.log(totals) - scores[is_right].sum() + RIDGE * spread @ spread, slope

    return minimize(loss, np.zeros(evidence.shape[1]), jac=True, method="L-BFGS-B").x.round(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, nargs="+", help="a stanza file for each kind of verse")
    parser.add_argument("--model", default="default")
    parser.add_argument("--flagged", type=float, default=0.04, help="the share of each file that may be flagged")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    model = load_model(args.model)
    files = [list(islice(read_stanzas(path), MOST_STANZAS)) for path in args.stanzas]
    planter = Planter(model.vocabulary.counts, seed=1)
    sound, planted = sum(files, []), [slip for own in files for slip in plant(planter, own)]
    owners, evidence, is_right = corrections(model, sound, planted)
    shares = np.concatenate([np.bincount(owners[is_right], minlength=len(planted)), [SOUND_WEIGHT] * len(sound)])
    weights = fit(owners, evidence, is_right, shares)

    def with_bonus(bonus: float) -> tuple[int, float]:
        """How many slips are found, at the least margin that spares enough of every file."""
        weights[list(WEIGHTS).index("is_everyday")] = bonus
        scores = evidence @ weights
        best = np.full(len(shares), scores.min())
        np.maximum.at(best, owners, scores)
        by_file = np.split(best[len(planted) :], np.cumsum(list(map(len, files)))[:-1])
        margin = max(float(np.quantile(own, 1 - args.flagged)) for own in by_file)
        return int((scores[is_right] > margin).sum()), round(margin, 2)

    margin = with_bonus(max(EVERYDAY_BONUSES, key=with_bonus))[1]
    fitted = {
        "margin": margin,
        "weights": dict(zip(WEIGHTS, weights.tolist(), strict=False)),
        "costs": {kind.name.lower(): float(weights[len(WEIGHTS) + kind]) for kind in Kind},
    }
    args.output.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(fitted))


if __name__ == "__main__":
    main()
