"""Poems of two models on everyday topics, paired in random order, for a reader to judge without knowing which is which.

Run it once to read the pairs. Then run it with --verdicts, one of A, B or = for each pair, to see the tally.
"""

import argparse
import random
from collections import Counter

from tibpoem_fairseq import Poet

TOPICS = (
    "ཨ་མ དཔྱིད ཕ་ཡུལ རྟ ཟླ་བ ཉི་མ གངས་རི མེ་ཏོག ཆར་པ གྲོགས་པོ ཁ་བ རླུང མཚོ ནགས་ཚལ ཁུ་བྱུག "
    "སྐར་མ སྤྲིན ཆུ་བོ དགུན སྟོན་ཀ བུ་མོ ཨ་ཕ དགེ་རྒན གཡག ཇ གླུ རྨི་ལམ ལམ བྱམས་པ མིག་ཆུ"
).split()
MODELS = ("default", "gtpm")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verdicts")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    orders = [chance.sample(MODELS, 2) for _ in TOPICS]
    if args.verdicts:
        pairs = zip(orders, args.verdicts, strict=True)
        print(dict(Counter(dict(zip("AB", order, strict=True)).get(verdict, "tie") for order, verdict in pairs)))
        return
    poets = {name: Poet(name) for name in MODELS}
    for number, (topic, order) in enumerate(zip(TOPICS, orders, strict=True), 1):
        print(number, topic)
        for label, name in zip("AB", order, strict=True):
            print(f"  {label}", *poets[name].write(topic, seed=args.seed + number).lines)


if __name__ == "__main__":
    main()
