"""How well `check` finds wrong words: sound stanzas flagged, planted slips corrected, and slips that are not planted."""

import argparse
import csv
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from checking import share
from measure import heading, row

from tibpoem_fairseq.checking.checker import check, check_rows
from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.composing.model import Model
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation.planting import Planted, Planter
from tibpoem_fairseq.proofreading.weights import MARGIN
from tibpoem_fairseq.prosody.remarks import Remark
from tibpoem_fairseq.prosody.scansion import Scansion, scan
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import split_lines, syllables, write_line

EXAMPLES = Path(__file__).parents[1] / "examples" / "checking"
CONTEXT = 4  # syllables on each side of a proofreader's correction
Checker = Callable[[str], list[Scansion]]


def problems(checker: Checker, stanzas: Sequence[Stanza]) -> list[list[tuple[int, Remark]]]:
    """For each stanza, with their lines from 0. All are checked as one text."""
    places = [(number, line) for number, stanza in enumerate(stanzas) for line in range(len(stanza.lines))]
    found: list[list[tuple[int, Remark]]] = [[] for _ in stanzas]
    for part in checker("\n\n".join("\n".join(map(write_line, stanza.lines)) for stanza in stanzas)):
        for problem in part.problems:
            number, line = places[part.first_line + problem.line - 2]
            found[number].append((line, problem))
    return found


def suggestions(found: list[tuple[int, Remark]]) -> set[tuple[int, int | None, str | None]]:
    return {(line, problem.syllable, problem.suggestion) for line, problem in found}


def corrected(checker: Checker, planted: Sequence[Planted]) -> str:
    found = problems(checker, [slip.stanza for slip in planted])
    return share([slip[1:] in suggestions(own) for slip, own in zip(planted, found, strict=True)])


def report_planted(path: Path, checker: Checker, planter: Planter, of_each_kind: int) -> None:
    stanzas = list(read_stanzas(path))
    heading(path.name, "Count", "Share")
    start = time.process_time()
    found = problems(checker, stanzas)
    seconds = time.process_time() - start
    by_rules = problems(scan, stanzas)
    row("Sound stanzas flagged", share(list(map(bool, found))))
    row("… by rules alone", share(list(map(bool, by_rules))))
    row(
        "… for a wrong word",
        share([bool(suggestions(own) - suggestions(ruled)) for own, ruled in zip(found, by_rules, strict=True)]),
    )
    stanzas *= -(-1000 // len(stanzas))  # a short file takes several slips, one at a time
    row("Planted slips corrected", corrected(checker, planter.plant_all(stanzas)))
    if of_each_kind:
        row(
            "… drawing common syllables more often",
            corrected(checker, planter.plant_all(stanzas, 3 * of_each_kind, by_use=True)),
        )
        for kind in planter.kinds:
            row(f"… {kind}", corrected(checker, planter.plant_all(stanzas, of_each_kind, [kind])))
    row("Processor seconds for a thousand sound stanzas", f"{1000 * seconds / len(found):.1f}", "")


def report_pupils(checker: Checker) -> None:
    path = EXAMPLES / "pupils.jsonl"
    errors = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    found = list(map(suggestions, problems(checker, list(read_stanzas(path)))))
    rights = [{(error["line"] - 1, error["syllable"], right) for right in error["right"]} for error in errors]
    heading(path.name, "Count", "Share")
    row("Errors corrected", share([bool(own & right) for own, right in zip(found, rights, strict=True)]))
    row(
        "Couplets with a wrong suggestion", share([bool(own - right) for own, right in zip(found, rights, strict=True)])
    )


def report_corrections(path: Path, model: Model) -> None:
    """They are nearly all in prose, so each is given with a few syllables of its clause, as if that were a line."""
    is_found, is_corrected = [], []
    with path.open(encoding="utf-8", newline="") as file:
        for pair in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            wrong, right = syllables(pair["error"]), syllables(pair["correction"])
            before = split_lines(pair["left"] + "ཀ")[-1][:-1][-CONTEXT:]
            after = split_lines("ཀ་" + pair["right"])[0][1:][:CONTEXT]
            (scansion,) = check_rows([write_line((*before, *wrong, *after))], model=model)
            own = (
                [one for one in scansion.problems if one.syllable in range(len(before), len(before) + len(wrong))]
                if scansion
                else []
            )
            is_found.append(bool(own))
            is_corrected.append(any(syllables(one.suggestion or "") == right for one in own))
    heading("Proofreaders' corrections", "Count", "Share")
    row("Flagged at the right place", share(is_found))
    row("… with their correction", share(is_corrected))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, nargs="*", default=[EXAMPLES / "everyday.jsonl"], help="stanza files")
    parser.add_argument("--model", default="default")
    parser.add_argument("--margin", type=float, default=MARGIN, help="try another; --corrections keeps the usual one")
    parser.add_argument("--by-kind", type=int, default=0, metavar="N", help="also plant N slips of each kind")
    parser.add_argument("--corrections", type=Path, help="tab-separated: left, error, correction, right")
    args = parser.parse_args()
    model = load_model(args.model)
    checker, planter = partial(check, model=model, margin=args.margin), Planter(model.vocabulary.counts)
    for path in args.stanzas:
        report_planted(path, checker, planter, args.by_kind)
    report_pupils(checker)
    if args.corrections:
        report_corrections(args.corrections, model)


if __name__ == "__main__":
    main()
