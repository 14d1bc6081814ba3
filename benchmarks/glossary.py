"""How far the glossary agrees with open word lists, and how often an everyday noun finds the usual Tibetan word.

Each list is optional; `docs/words.md` says where they come from. A disagreement need not be our error: the lists have
their own, and give other senses.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import heading, row

from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.script.ewts import convert
from tibpoem_fairseq.script.lines import syllables, write_word
from tibpoem_fairseq.words.glossary import all_senses, senses_of
from tibpoem_fairseq.words.meanings import HAN
from tibpoem_fairseq.words.reading import read_topics
from tibpoem_fairseq.words.synonyms import subjects

Meanings = dict[str, list[str]]
SMALL_WORDS = set("a an and as at be by for from in is it of on one or that the to with honorific poetic".split())
IPA = {"tɕh": "ch", "tɕ": "c", "dʑ": "j", "ɕ": "sh", "ʑ": "zh", "ȵ": "ny", "ŋ": "ng", "ɦ": "'", "ʔ": "", "j": "y"}
LAST_NOUN = 527  # Sun's concepts come in classes, and the nouns first


def word(text: str) -> str:
    return write_word(syllables(text))


def rows_of(path: Path, delimiter: str = "\t") -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONE if delimiter == "\t" else 0))


def grouped(pairs: Iterable[tuple[str, str]]) -> Meanings:
    meanings = defaultdict(list)
    for key, meaning in pairs:
        meanings[key].append(meaning)
    return dict(meanings)


def wiktionary_senses(path: Path) -> Iterator[tuple[str, str]]:
    for heads, entry in rows_of(path):
        for sense in re.findall("<li>(.*?)</li>", entry):
            if not re.search(r"(form|spelling|past|future|imperative|present|abbreviation) of|letter of", sense, re.I):
                yield word(heads.partition("|")[0]), sense


def sun_concepts(forms: Path, concepts: Path) -> Iterator[tuple[int, str, str, list[str]]]:
    """Each concept's number, English, Chinese and Tibetan words."""
    chinese = {int(cells[0].partition("_")[0]): cells[4] for cells in rows_of(concepts, ",")[1:]}
    for _, spelt, english, *_, place in rows_of(forms)[1:]:
        wylie = re.sub("|".join(IPA), lambda match: IPA[match[0]], re.sub(r"\(.*?\)", "", spelt))
        words = [word(convert(form).text) for form in wylie.split(";") if re.fullmatch("[a-z' ]+", form.strip())]
        if (number := int(float(place))) in chinese:
            yield number, english, chinese[number], words


def keys(meanings: Iterable[str]) -> set[str]:
    """Chinese characters, and the starts of English words, so that "joyful" agrees with "joy" no less than "joys"."""
    text = " ".join(meanings).lower()
    words = (word for word in re.findall("[a-z]+", text) if word not in SMALL_WORDS)
    return {*HAN.findall(text), *(re.sub("(?<=...)(?:ful|ness|ing|ed|es|e|s|ly|y)$", "", word)[:5] for word in words)}


def report(name: str, verdicts: dict[str, bool], show: bool) -> None:
    row(name, f"{len(verdicts):,}", f"{sum(verdicts.values()) / len(verdicts):.1%}")
    if show:
        print("\n".join(f"    {case}" for case, agrees in verdicts.items() if not agrees))


def compare_meanings(theirs: Meanings, language: str) -> dict[str, bool]:
    verdicts = {}
    for tibetan, meanings in theirs.items():
        if ours := [meaning for sense in senses_of(tibetan) for meaning in sense.meanings(language)]:
            case = f"{tibetan}: {', '.join(ours)} | {'; '.join(meanings)[:100]}"
            verdicts[case] = not keys(ours).isdisjoint(keys(meanings))
    return verdicts


def compare_stems(path: Path) -> dict[str, bool]:
    """A verb agrees if each of its stems is given for that tense by some source that has its present."""
    theirs: dict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set(), set()])
    for cells in rows_of(path, ",")[1:]:
        stems = [re.sub("༼.*?༽", "", cell) for cell in cells[:4]]
        for known, stem in zip(theirs[stems[0]], stems, strict=True):
            known.add(stem)
    return {
        f"{sense.written_stems} ({sense.english}) | {theirs[sense.word]}": all(
            stem == "-" or stem in known
            for stem, known in zip(sense.written_stems.split(), theirs[sense.word], strict=True)
        )
        for sense in all_senses()
        if sense.written_stems and sense.word in theirs
    }


def found_for(typed: str) -> str:
    try:
        readings = read_topics(typed)
    except InputError:
        return ""
    return readings[0].word if len(readings) == 1 and readings[0].language != "bo" else ""


def report_topics(name: str, nouns: Meanings, show: bool) -> None:
    """`nouns` has the Tibetan words that the lists give for each; ཆར counts as ཆར་པ, and རི་བོ as རི."""
    found = {noun: found_for(noun) for noun in nouns}
    report(f"{name} nouns that find a word", {noun: bool(word) for noun, word in found.items()}, show)
    bare = re.compile("་(?:པ|བ|པོ|བོ|མ|མོ|ཀ|ཁ)$")
    listed = {
        f"{noun}: {word} | {' '.join(nouns[noun])}": bare.sub("", word) in {bare.sub("", own) for own in nouns[noun]}
        for noun, word in found.items()
        if word and nouns[noun]
    }
    report("of those, a word that a list gives for it", listed, show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gatitos", type=Path, metavar="en_bo.tsv")
    parser.add_argument("--wiktionary", type=Path, metavar="bo-en.tsv")
    parser.add_argument("--sun", type=Path, nargs=2, metavar=("FORMS.tsv", "parameters.csv"))
    parser.add_argument("--headwords", type=Path, metavar="monlam-lexicon-1.txt")
    parser.add_argument("--verbs", type=Path, metavar="db.csv")
    parser.add_argument("--synonyms", type=Path, metavar="TREATISE.txt")
    parser.add_argument("--show", action="store_true", help="list each disagreement")
    args = parser.parse_args()
    words = dict.fromkeys(sense.word for sense in all_senses())
    synonyms = dict.fromkeys(name for names in subjects().values() for name in names)
    print(
        f"{len(words):,} words, {len(all_senses()):,} senses; {len(synonyms):,} synonyms for {len(subjects())} subjects"
    )
    concepts = list(sun_concepts(*args.sun)) if args.sun else []
    lists = {
        "GATITOS": [(word(tibetan), english) for english, tibetan in rows_of(args.gatitos)] if args.gatitos else [],
        "Wiktionary": list(wiktionary_senses(args.wiktionary)) if args.wiktionary else [],
        "Sun": [(tibetan, english) for _, english, _, forms in concepts for tibetan in forms],
    }
    heading("Compared", "Cases", "Agree")
    for name, pairs in lists.items():
        if pairs:
            report(f"English meaning, {name}", compare_meanings(grouped(pairs), "en"), show=False)
    if every_pair := [pair for pairs in lists.values() for pair in pairs]:
        report("English meaning, any of the lists", compare_meanings(grouped(every_pair), "en"), args.show)
    if concepts:
        in_chinese = grouped((tibetan, chinese) for _, _, chinese, forms in concepts for tibetan in forms)
        report("Chinese meaning, Sun", compare_meanings(in_chinese, "zh"), args.show)
    if args.verbs:
        report("Verb stems", compare_stems(args.verbs), args.show)
    headwords = set(map(word, args.headwords.read_text(encoding="utf-16").splitlines())) if args.headwords else set()
    if headwords:
        report("Word is a Monlam headword", {own: own in headwords for own in words}, args.show)
    if args.synonyms:
        text = "".join(args.synonyms.read_text(encoding="utf-8").split())
        attested = {name: name in headwords or name in text for name in synonyms}
        report("Synonym is in the treatise, or a Monlam headword", attested, args.show)
    by_english = grouped(
        (part.strip().lower(), own) for own, meaning in every_pair for part in re.split("[,;/]", meaning)
    )
    if concepts:
        english_nouns, chinese_nouns = {}, {}
        for number, english, chinese, forms in concepts:
            if number <= LAST_NOUN and "," not in english:  # not "day, sixteenth of month"
                english = re.split(r" ?[(/]", english)[0].lower()
                english_nouns[english] = chinese_nouns[chinese.partition("(")[0]] = forms + by_english.get(english, [])
        report_topics("Sun's English", english_nouns, args.show)
        report_topics("Sun's Chinese", chinese_nouns, args.show)
    if args.gatitos and args.wiktionary:  # everyday by the one, and a noun by the other
        entries = (entry for _, entry in rows_of(args.wiktionary) if entry.startswith("<i>noun</i>"))
        nouns = {part.strip() for entry in entries for part in re.split("[,;]|</?li>", entry.partition("</ol>")[0])}
        everyday = sorted(nouns & {english for _, english in lists["GATITOS"]})
        report_topics("GATITOS's", {noun: by_english.get(noun, []) for noun in everyday}, args.show)


if __name__ == "__main__":
    main()
