"""The share of words that `--gloss` gives a meaning for, in stanza files or in a model's own poems."""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from measure import heading, row

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.library.anthology import anthology_rows, topics_of
from tibpoem_fairseq.words.glossing import Gloss, gloss


def report(name: str, lines: Iterable[Sequence[Gloss]], missing: int) -> None:
    words = [word for line in lines for word in line]
    content = [word for word in words if not word.senses or word.senses[0].part_of_speech != "particle"]
    unknown = Counter(word.text for word in words if not word.senses)
    shares = (1 - unknown.total() / len(words), 1 - unknown.total() / len(content))
    several = sum(len(word.senses) > 1 for word in words) / len(words)
    row(name, f"{len(words):,}", *(f"{share:.1%}" for share in (*shares, several)))
    if missing:
        print(", ".join(f"{word} {count}" for word, count in unknown.most_common(missing)))


def model_lines(model: str, poems: int) -> list[list[Gloss]]:
    """Of poems on the anthology's topics, drawn as often as it has them."""
    from tibpoem_fairseq.composing.poet import Poet
    from tibpoem_fairseq.composing.request import Request

    topics = random.Random(0).choices([topic for stanza in anthology_rows() for topic in topics_of(stanza)], k=poems)
    requests = [Request(topic, seed=seed) for seed, topic in enumerate(topics)]
    return [line for (poem,) in Poet(model).write_all(requests) for line in poem.gloss]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, nargs="*", help="stanza files; without any, the model writes poems")
    parser.add_argument("--model", default="default")
    parser.add_argument("--poems", type=int, default=300)
    parser.add_argument("--missing", type=int, default=0, metavar="N", help="list the commonest unknown words")
    args = parser.parse_args()
    heading("Verse", "Words", "Glossed", "Without particles", "With several senses")
    for path in args.stanzas:
        lines = (gloss(line, stanza.metre) for stanza in read_stanzas(path) for line in stanza.lines)
        report(path.name, lines, args.missing)
    if not args.stanzas:
        report(f"{args.poems} poems by {args.model}", model_lines(args.model, args.poems), args.missing)


if __name__ == "__main__":
    main()
