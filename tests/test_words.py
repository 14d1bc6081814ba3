import random
import re

import pytest
from running import run
from verses import LINES, MOON

from tibpoem_fairseq import InputError, gloss, look_up, read_name, read_topics
from tibpoem_fairseq.library.anthology import anthology_rows, topics_of
from tibpoem_fairseq.script.lines import syllables, write_word
from tibpoem_fairseq.script.syllable import Spelling, spelling
from tibpoem_fairseq.words.glossary import all_senses, senses_of, table_rows
from tibpoem_fairseq.words.synonyms import subjects

PARTS = "noun name verb adjective adverb pronoun number postposition conjunction interjection particle".split()


def words(typed, language=None):
    return " ".join(reading.word for reading in read_topics(typed, language))


def meanings(line, language="en"):
    return {word.text: word.meaning(language) for word in gloss(line)}


def test_the_glossary_is_large_and_well_formed():
    senses = all_senses()
    assert len({sense.word for sense in senses}) >= 6_000
    assert [
        s for s in senses if s.part_of_speech not in PARTS or not s.english.isascii() and s.part_of_speech != "name"
    ] == []
    assert [s for s in senses if not re.fullmatch("[\u3400-\u9fff、]+", s.chinese)] == []
    assert [s for s in senses if s.stems and (s.part_of_speech != "verb" or s.stems["present"] != s.word)] == []
    assert len(subjects()) >= 300
    assert [subject for subject in subjects() if not senses_of(subject)] == []


def test_every_listed_word_is_spelt_and_written_as_a_poem_has_it():
    listed = {word for sense in all_senses() for word in (sense.word, *sense.stems.values())}
    listed |= {name for names in subjects().values() for name in names} | {name for name, _ in table_rows("names.tsv")}
    assert [word for word in listed if write_word(syllables(word)) != word] == []
    assert [word for word in listed if Spelling.WRONG in map(spelling, syllables(word))] == []


def test_nearly_every_topic_of_the_anthology_has_a_meaning():
    rows = anthology_rows()
    known = [bool(senses_of(topic)) for row in rows for topic in topics_of(row)]
    assert sum(known) > 0.95 * len(known)


def test_a_verb_is_found_by_each_of_its_stems():
    for stem in ("ལྟ", "བལྟས", "བལྟ", "ལྟོས"):
        assert senses_of(stem)[0].stems == {"present": "ལྟ", "past": "བལྟས", "future": "བལྟ", "imperative": "ལྟོས"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *[
            (typed, "ཟླ་བ")
            for typed in ("moon", "Moon", "MOON", "the moon", "moons", "月亮", "zla ba", "zlaba", "ZLA BA")
        ],
        ("Mountain", "རི་བོ"),
        ("spring", "དཔྱིད"),
        ("spring (of water)", "ཆུ་མིག"),
        ("lama", "བླ་མ"),
        ("nyima", "ཉི་མ"),
        ("Tashi", "བཀྲ་ཤིས"),
        # both English and Wylie
        ("sun", "ཉི་མ"),
        ("song", "གླུ"),
        ("dog", "ཁྱི"),
        ("me", "མེ"),
        ("ri", "རི"),
        ("stag", "སྟག"),
        ("skyes", "སྐྱེས"),
        ("sun 'byin", "སུན་འབྱིན"),
        # plurals and spellings
        ("Wolves", "སྤྱང་ཀི"),
        ("butterflies", "ཕྱེ་མ་ལེབ"),
        ("children", "བྱིས་པ"),
        ("stars", "སྐར་མ"),
        ("geese", "ངང་པ"),
        ("glasses", "མིག་ཤེལ"),
        ("harbor", "གྲུ་ཁ"),
        ("snow-lion", "གངས་སེང"),
        ("馬", "རྟ"),
        ("媽媽", "ཨ་མ"),
        ("故鄉", "ཕ་ཡུལ"),
        # several, or one that a shell took apart
        ("the sun and the moon", "ཉི་མ ཟླ་བ"),
        ("春天的花", "དཔྱིད མེ་ཏོག"),
        ("月亮，母亲 rta, ཆུ", "ཟླ་བ ཨ་མ རྟ ཆུ"),
        (["New", "Year"], "ལོ་གསར"),
        (["me", "tog"], "མེ་ཏོག"),
        (["rlung", "rta"], "རླུང་རྟ"),
        (["bag", "ma"], "བག་མ"),
        ("sad", "སྐྱོ་པོ"),
        (["ri", "chu"], "རི ཆུ"),
        (["sun", "and", "moon"], "ཉི་མ ཟླ་བ"),
        (["moon", "ཟླ་བ", "月亮"], "ཟླ་བ"),
    ],
)
def test_a_topic_is_read_as_it_was_meant(typed, expected):
    assert words(typed) == expected


def test_the_language_decides_between_english_and_wylie():
    assert [words(typed, "bo") for typed in ("sun", "song", "dog")] == ["སུན", "སོང", "དོག"]
    assert [words(typed, "en") for typed in ("me", "ཆུ", "水")] == ["ང", "ཆུ", "ཆུ"]


@pytest.mark.parametrize(
    ("typed", "language", "message"),
    [
        ("mountian", None, "nearest known words are mountain"),
        ("moon xylophone", None, "'xylophone'"),
        ("月饼", None, "nearest known words are .*月 "),
        ("moon", "bo", "neither Tibetan nor Wylie"),
        ("rta", "en", "not an English word"),
        ("moon", "fr", "one of bo, en, zh"),
    ],
)
def test_an_unknown_topic_is_refused_with_advice(typed, language, message):
    with pytest.raises(InputError, match=message):
        read_topics(typed, language)


def test_any_text_is_read_as_syllables_or_refused():
    chance = random.Random(0)
    pieces = [*"moon the and zla ba me tog 's ma 月 亮 的 龍 ཟླ ་ བ ། , - ( ) 3 é".split(), " ", " ", "", "\n", "\u200b"]
    read = 0
    for _ in range(150):
        texts = ["".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(chance.randint(1, 2))]
        try:
            readings = read_topics(texts)
        except InputError:
            continue
        read += 1
        assert readings and all(syllables(reading.word) == reading.syllables != () for reading in readings), texts
    assert read > 10


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *[(typed, "བསྟན་འཛིན་སྒྲོལ་མ") for typed in ("Tenzin Dolma", "tendzin drölma", "丹增卓瑪", "bstan 'dzin sgrol ma")],
        ("Phuntsog Dhondup", "ཕུན་ཚོགས་དོན་གྲུབ"),
        ("Mar pa", "མར་པ"),
        ("Nyima", "ཉི་མ"),
    ],
)
def test_a_name_is_read_as_people_spell_it(typed, expected):
    assert read_name(typed).word == expected


def test_no_part_of_a_name_is_guessed_or_dropped():
    with pytest.raises(InputError, match="nearest known names are Tenzin"):
        read_name("Tenzen Dolma")
    with pytest.raises(InputError, match="type it in Tibetan"):
        read_name("Tenzin Smith")


def test_write_shows_its_reading_and_keeps_it_out_of_the_poem(tibpoem):
    result = tibpoem("write", "spring", "--weave", "Dolma", "--seed", 1)
    assert re.search("spring: དཔྱིད .*ཆུ་མིག", result.err)
    assert "Dolma: སྒྲོལ་མ" in result.err
    assert result.out == tibpoem("write", "དཔྱིད", "--weave", "སྒྲོལ་མ", "--seed", 1).out


def test_write_glosses_each_line(tibpoem):
    asked = ["write", "--template", "\n".join([*MOON[:3], "*"]), "--gloss", "--seed", 1]
    assert tibpoem(*asked).out.splitlines()[1].startswith("  ནམ་མཁའི sky + of (genitive) · ལམ road · ")
    assert "ཟླ་བ 月亮" in tibpoem(*asked, "--language", "zh").out
    (row,) = tibpoem(*asked, "月亮", "--json").rows
    assert (row["topics"], row["readings"][0]["typed"]) == (["ཟླ་བ"], "月亮")
    assert [word["text"] for word in row["gloss"][0]] == ["ནམ་མཁའི", "ལམ", "དུ", "ཟླ་བ", "ཤར"]


@pytest.mark.parametrize(
    ("line", "word", "meaning"),
    [
        (MOON[1], "རྩེ་མོར", "summit + to/in/as (la-don)"),
        (MOON[3], "སྐྱེས", "arise/be born"),
        ("ཁུ་བྱུག་སྔོན་མོས་གླུ་ལེན་པས", "ལེན་པས", "take/sing + because/by/than (agentive)"),
        ("ཕ་མའི་དྲིན་ནི་མི་བརྗེད་དོ", "མི", "not (negation)"),
        ("ཕ་མའི་དྲིན་ནི་མི་བརྗེད་དོ", "དོ", "(end of sentence)"),
        ("མི་ཡི་སེམས་ལ་དགའ་བ་སྐྱེས", "མི", "person"),
        ("ལམ་དུ་ཡོད་པའི་མི་མང་པོ", "མི", "person"),
        ("ནས་ཀྱི་ཞིང་ནས་ཁྱིམ་དུ་ལོག", "ཞིང", "field"),
        ("ཞིང་ལ་སོང་ཞིང་གླུ་ཡང་བླངས", "ཞིང", "and (coordinating)"),
        ("ལ་ཡི་རྩེ་རུ་ཉི་མ་ཤར", "ལ", "mountain pass"),
        ("ལུ་གུ་ཆུང་ངུ་སྤང་ལ་རྩེ", "ལ", "to/at/in (la-don)"),
        ("ལ་རྩེ་མཐོན་པོར་དར་ལྕོག་གཡོ", "ལ་རྩེ", "top of a pass"),
        ("སུ་ཡིས་ཆོས་ཀྱི་སྒོ་མོ་ཕྱེ", "ཆོས", "Dharma"),
        ("སུ་ཡིས་ཆོས་ཀྱི་སྒོ་མོ་ཕྱེ", "སུ", "who"),
        ("ཆར་པ་བབས་ཤིང་ཞི་བདེ་ཤོག", "ཤིང", "and (coordinating)"),
    ],
)
def test_grammar_chooses_among_a_words_senses(line, word, meaning):
    assert meanings(line)[word] == meaning


def test_feet_decide_where_words_divide():
    assert [word.text for word in gloss("གངས་རི་མོ་ཡིས་མཐོང་བར་གྱུར")][:2] == ["གངས་རི", "མོ"]
    assert [word.text for word in gloss("ཁོ་ཡིས་རི་མོ་མཐོང་བར་གྱུར")][2] == "རི་མོ"


def test_an_unknown_word_gets_no_meaning_from_its_parts():
    assert not senses_of("ཁྱི་བོ")
    assert meanings("ཁྱི་བོ་ལམ་དུ་མཐོང་བར་གྱུར")["ཁྱི་བོ"] == ""


def test_a_gloss_holds_every_syllable_once():
    chance = random.Random(0)
    pool = [syllable for line in LINES for syllable in syllables(line)] + ["པདྨ", "ཧཱུྃ", "པོའིའོ", "བེའུ", "མ", "ཀྐྐ"]
    for _ in range(500):
        line = tuple(chance.choices(pool, k=chance.randint(1, 16)))
        assert tuple(syllable for word in gloss(line) for syllable in word.syllables) == line


def test_words_gives_meanings_and_synonyms_by_length(tibpoem):
    rows = [tibpoem("words", typed, "--syllables", 3, "--json").rows[0] for typed in ("ཟླ་བ", "moon", "月亮")]
    assert rows[0] == rows[1] == rows[2]
    assert [sense["english"] for sense in rows[0]["senses"]] == ["moon", "month"]
    assert {"word": "རི་བོང་ཅན", "syllables": 3} in rows[0]["synonyms"]
    assert {synonym["syllables"] for synonym in rows[0]["synonyms"]} == {3}
    shown = tibpoem("words", "spring").out
    assert all(part in shown for part in ("དཔྱིད (dpyid)", "ཆུ་མིག", "synonyms of 2 syllables", "model-written"))


def test_a_synonym_or_an_inflected_word_leads_to_its_subject():
    (entry,) = look_up("རི་བོང་ཅན")
    assert (entry.senses[0].word, "ཟླ་བ" in entry.synonyms) == ("ཟླ་བ", True)
    assert look_up("ཟླ་བའི")[0].word == "ཟླ་བ"
    with pytest.raises(InputError, match="nearest known words are .*ནམ་མཁའ"):
        look_up("ནམ་ཁའ")


def test_a_tibetan_topic_does_not_load_the_glossary_and_nothing_here_loads_a_model():
    code = (
        "import sys, tibpoem_fairseq as t; from tibpoem_fairseq.words.glossary import all_senses;"
        "t.read_topics(['ཟླ་བ', 'རྟ']); print(all_senses.cache_info().currsize);"
        "t.find('moon'); t.look_up('月亮'); print({'torch', 'fairseq', 'onnxruntime'} & set(sys.modules))"
    )
    assert run("python", "-c", code).out.split() == ["0", "set()"]


@pytest.mark.parametrize("noun", ["mountain", "eye", "cloud", "bird", "wave", "science", "medicine", "time"])
def test_a_plural_finds_the_plain_noun_and_no_collective(noun):
    assert read_topics(noun + "s")[0].word == read_topics(noun)[0].word
