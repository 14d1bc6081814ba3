"""Count how often the glossary's words are used, and list the commonest words that it lacks.

The counts decide which Tibetan word an English or Chinese topic gives, so run this when the anthology changes.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.library.anthology import anthology_rows, topics_of
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.words.glossary import GLOSSARY_FILE, all_senses, senses_of
from tibpoem_fairseq.words.segmenting import segment


def count_words(stanzas: Iterable[Stanza]) -> Counter[str]:
    return Counter(piece.base for stanza in stanzas for line in stanza.lines for piece in segment(line, stanza.metre))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, nargs="+", help="stanza files: the anthology, and a sample of the corpus")
    parser.add_argument("--missing", type=int, default=50, metavar="N", help="how many missing words to list")
    args = parser.parse_args()
    uses = count_words(stanza for path in args.stanzas for stanza in read_stanzas(path))
    topics = Counter(topic for row in anthology_rows() for topic in topics_of(row))
    rows = [GLOSSARY_FILE.read_text(encoding="utf-8").partition("\n")[0]]
    for sense in all_senses():
        used = sum(uses[form] for form in {sense.word, *sense.stems.values()})
        rows.append("\t".join(map(str, sense._replace(stanzas=topics[sense.word], uses=used))))
    GLOSSARY_FILE.write_text("\n".join(rows) + "\n", encoding="utf-8")
    for name, counts in (("topics", topics), ("words", uses)):
        missing = (f"{word} {count}" for word, count in counts.most_common() if not senses_of(word))
        print(f"missing {name}:", ", ".join(islice(missing, args.missing)))


if __name__ == "__main__":
    main()
