"""The studio's page, in Chromium and in Firefox."""

import json
from urllib.parse import urlsplit

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from studio import CONTROL, Page, WatchedPoet, eventually, open_browser, serving
from verses import HORSE, MOON, MOTHER, SPRING

LANGUAGES = {"chromium": "fr,zh-TW,en", "firefox": "fr,bo,en"}
TOPIC = "[name=topics]"
WRONG_PARTICLE = MOON[3].replace("གི", "ཀྱི")


def line(number, part="textarea"):
    return f"#lines li:nth-child({number}) {part}"


@pytest.fixture(scope="module")
def watched(poet):
    return WatchedPoet(poet)


@pytest.fixture(scope="module")
def address(watched):
    with serving(watched) as address:
        yield address


@pytest.fixture(scope="module", params=LANGUAGES)
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with open_browser(request.param, LANGUAGES[request.param], downloads) as driver:
        page = Page(driver)
        page.name, page.downloads, page.faults = request.param, downloads, []
        driver.script.add_javascript_error_handler(page.faults.append)
        yield page


def start(page, address, **stored):
    if page.driver.current_url != address:
        page.driver.get(f"{address}static/OFL.txt")
    stored = {f"tibpoem-{key}": json.dumps(value) for key, value in ({"language": "en"} | stored).items()}
    page.run("Storage.prototype.setItem = () => {}; localStorage.clear(); sessionStorage.clear()")
    page.run("Object.assign(localStorage, arguments[0])", stored)
    page.open(address)


@pytest.fixture
def page(browser, address):
    browser.resize(1040, 700)
    browser.faults.clear()
    start(browser, address)
    yield browser
    assert browser.faults == []


def put(page, lines):
    page.paste(line(1), "\n".join(lines))
    eventually(page.lines, lines)
    page.find("#lines[aria-busy=false]")


def rewrite(page):
    page.click("#rewrite")
    eventually(lambda: page.texts("#desk-status"), [""])


def test_write_keep_rewrite_undo_and_reload_by_keyboard(page):
    page.press("zla ba" + Keys.ENTER)
    page.find("article:nth-child(3) button").send_keys(Keys.ENTER)
    first = page.lines()
    assert "ཟླ་བ" in "".join(first)
    page.press(Keys.SHIFT, Keys.TAB)
    page.press(Keys.SPACE)
    page.find("#rewrite").send_keys(Keys.ENTER)
    eventually(lambda: page.lines() != first)
    second = page.lines()
    assert second[0] == first[0]

    page.open()
    assert (len(page.texts("article")), page.find(TOPIC).get_property("value"), page.lines()) == (3, "zla ba", second)
    page.click("#undo")
    assert (page.lines(), page.find(line(1, ".keep")).is_selected()) == (first, True)
    page.click("#undo")
    assert (page.lines(), page.find(line(1, ".keep")).is_selected()) == (first, False)
    page.click("#redo")
    page.click("#redo")
    assert page.lines() == second


def test_no_tab_loses_work(page, address):
    put(page, MOON)
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    page.open(address)
    assert page.lines() == MOON
    page.fill(line(1), "ka")
    page.driver.close()
    page.driver.switch_to.window(first)
    page.open()
    assert page.lines() == MOON
    page.click("#undo")
    assert page.lines() == [""] * 4

    put(page, SPRING)
    page.click("#clear")
    page.run("sessionStorage.clear()")  # as when the browser has been closed
    page.open()
    page.click("#earlier summary")
    assert [text.split("\n")[0] for text in page.texts("#drafts .open")] == [SPRING[0], "ka"]
    page.click("#drafts .open")
    assert page.lines() == SPRING


def test_work_from_the_first_release_opens_and_full_storage_is_told(page, address):
    desk, earlier = ({"lines": [{"text": text, "keep": True} for text in poem]} for poem in (MOON, SPRING))
    start(page, address, **{"studio-1": {"form": {"topics": "rta"}, "desk": desk, "history": [earlier]}})
    assert (page.lines(), page.find(TOPIC).get_property("value")) == (MOON, "rta")
    page.run("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }")
    page.click("#undo")
    assert page.lines() == SPRING
    page.shows("#alerts p", "not keeping your work")


def test_it_says_when_checking_has_stopped_and_catches_up(page, watched):
    with serving(watched) as address:
        start(page, address)
        put(page, MOON)
        assert page.texts(".count") == ["7"] * 4
    page.fill(line(2), "gangs ri")
    page.shows("#alerts p", "Checking has stopped")  # any request that fails may be the first to say so
    assert page.texts(line(2, ".count")) == []
    eventually(lambda: page.texts(".count"), [])
    page.paste(line(4), "\n".join(HORSE[:2]))
    with serving(watched, urlsplit(address).port):
        eventually(lambda: page.texts(".count"), ["7", "2", "7", "9", "9"])
        assert page.texts("#alerts p") == []


def test_pasting_inserting_and_deleting(page):
    run_together = "".join(text.replace("། །", "། ") for text in MOON + SPRING)
    page.paste(line(1), f"༄༅། །ཟླ་བའི་གླུ་ཞེས་བྱ་བ་བཞུགས་སོ། །\n{run_together}")
    eventually(lambda: page.texts(".count"), ["7"] * 8)
    assert page.texts(".kind") == ["Heading"]
    assert page.texts(".opens .words") == [page.texts(".words")[at] for at in (0, 1, 5)]
    long = page.lines()

    page.paste(line(1), "".join(MOTHER))
    eventually(page.lines, MOTHER)
    page.shows("#desk-status", "Undo brings it back")
    page.click(line(2, ".more"))
    page.click("[name=delete-line]")
    page.click(line(1, ".more"))
    page.click("[name=insert-above]")
    assert page.lines() == ["", MOTHER[0], *MOTHER[2:]]
    page.press("ka kha" + Keys.LEFT * 3 + Keys.ENTER + Keys.END + Keys.ENTER)
    assert page.lines()[:4] == ["ka", "kha", "", MOTHER[0]]
    page.press(Keys.BACKSPACE)
    assert page.lines()[:3] == ["ka", "kha", MOTHER[0]]
    for _ in range(7):
        page.press(CONTROL, "z")
    assert page.lines() == long


def test_wylie_leaves_the_page_as_tibetan(page):
    put(page, MOON)
    page.fill(line(1), "nam mkha'i lam du zla ba shar")
    page.click("#save-text")
    eventually(
        lambda: [path.read_text(encoding="utf-8") for path in page.downloads.glob("*.txt")], ["\n".join(MOON) + "\n"]
    )
    page.click("#save-picture")
    picture = page.downloads / "poem.png"
    eventually(lambda: picture.exists() and picture.stat().st_size)
    assert sum(Image.open(picture).convert("L").histogram()[:60]) > 5000  # ink
    page.click("#copy")
    page.shows("#desk-status", "Copied.")
    page.click("#clear")
    page.press(CONTROL, "v")
    eventually(page.lines, MOON)


def test_what_the_form_shows_is_what_applies(page, watched):
    page.fill(TOPIC, "rta")
    page.choose("occasion", "wedding")
    page.click("#request summary")
    page.choose("effort", "best")
    page.fill("[name=weave]", "Dolma" + Keys.ENTER)
    page.click("article button")
    asked = watched.requests[-1]
    assert (asked.topics, asked.occasion, asked.effort, asked.weave) == (["rta"], "wedding", "best", "Dolma")
    for text in ("Topic: རྟ", "Occasion: wedding", "Name: སྒྲོལ་མ", "7, as in the poem"):
        page.shows("#applies", text)

    page.fill(TOPIC, "")
    page.fill("[name=weave]", "")
    page.choose("metre", 9)
    eventually(lambda: page.texts(".count.problem"), ["7"] * 4)
    rewrite(page)
    asked = watched.requests[-1]
    assert (asked.topics, asked.occasion, asked.weave) == ((), "wedding", None)
    eventually(lambda: page.texts(".count:not(.problem)"), ["9"] * 4)
    assert "Topic" not in page.texts("#applies")[0]


def test_the_users_words_stay(page):
    page.fill(TOPIC, "sun")
    page.fill(line(1), "ཟླ་བ་*")
    page.fill(line(2), "ka")
    page.press(CONTROL, "z")
    assert page.lines() == ["ཟླ་བ་*", "", "", ""]
    for _ in range(2):
        page.press(CONTROL, "z")
    page.press(CONTROL, Keys.SHIFT, "z")
    assert (page.lines()[0], page.find(TOPIC).get_property("value")) == ("ཟླ་བ་*", "sun")

    ActionChains(page.driver).double_click(page.in_view("#rewrite")).perform()
    eventually(lambda: all(page.lines()))
    assert page.texts("#desk-status") == [""]
    rewrite(page)
    assert page.lines()[0].startswith("ཟླ་བ་")
    page.click("#undo")
    page.click("#undo")
    assert page.lines() == ["ཟླ་བ་*", "", "", ""]


def test_other_lines_and_their_errors_stand_by_the_line(page):
    put(page, [*MOON[:3], "བདག་གི་སེམས། །"])
    page.click(line(2, ".others"))
    chosen = page.find(line(2, ".offers button")).text
    page.click(line(2, ".offers button"))
    assert (page.lines()[:3], page.texts(".offers button")) == ([MOON[0], chosen, MOON[2]], [])
    page.fill(line(3), "ka _")
    page.click(line(3, ".others"))
    page.shows(line(3, ".status"), "Line 3 has 2 syllables")
    page.fill(line(3), "hello there")
    page.shows(line(3, ".problem"), "neither Tibetan nor Wylie")


def test_a_long_write_shows_progress_and_can_be_stopped(page, watched):
    page.click("#request summary")
    page.fill("[name=stanzas]", "99")
    page.click("#request summary")
    page.click("#write")
    page.shows("#status", "from 1 to 30")
    with watched.holding_long_writes():
        page.fill("[name=stanzas]", "30" + Keys.ENTER)
        page.shows("#status", "of 90 stanzas")
        put(page, MOON)
        assert page.texts(".count") == ["7"] * 4
        page.click("#status .stop")
        page.shows("#status", "Stopped.")

    page.click(line(1, ".keep"))
    page.click(line(2, ".keep"))
    with watched.holding_long_writes(stanzas=1):
        page.click("#rewrite")
        eventually(lambda: watched.held_stanzas)
        page.fill(line(2), "my own")
    page.shows("#desk-status", "changed meanwhile")
    assert page.lines()[1:] == ["my own", *MOON[2:]]
    assert page.lines()[0] != MOON[0]


def test_topics_in_other_languages_and_examples(page):
    page.fill(TOPIC, "spring, 故鄉")
    page.shows("#readings", "spring: དཔྱིད")
    page.shows("#readings", "故鄉: ཕ་ཡུལ")
    page.shows("#examples figcaption", "Model-written")
    other = next(at for at, text in enumerate(page.texts("#readings button"), 1) if "ཆུ་མིག" in text)
    page.click(f"#readings button:nth-of-type({other})")
    page.shows("#applies", "Topic: ཆུ་མིག, ཕ་ཡུལ")

    page.fill(TOPIC, "mountian")
    page.shows("#readings button", "mountain")
    page.fill(TOPIC, "<img src=x id=planted>" + Keys.ENTER)
    page.shows("#status", "<img src=x id=planted>")
    assert page.run("return document.querySelector('#planted')") is None


def test_glosses_synonyms_and_suggestions(page):
    put(page, [*MOON[:3], WRONG_PARTICLE])
    page.click(line(4, ".accept"))
    assert page.lines() == MOON
    moon = line(1, "[data-meaning='moon/month']")
    ActionChains(page.driver, duration=0).move_to_element(page.in_view(moon)).perform()
    assert page.texts("#tip") == ["moon/month"]
    page.click(moon)
    synonym = page.texts(".synonym")[0]
    page.click(".synonym")
    assert page.lines()[0] == MOON[0].replace("ཟླ་བ", synonym) != MOON[0]
    eventually(lambda: page.texts(".count"), ["7"] * 4)


def test_it_speaks_the_browsers_language(page, address):
    start(page, address, language=None)
    put(page, [*MOON[:3], WRONG_PARTICLE])
    said = {"chromium": ("作诗", "之后的虚词应为 གི"), "firefox": ("རྩོམ།", "ཕྲད་ ཀྱི མིན་པར་ གི ཐོབ།")}
    assert page.texts("#write") == [said[page.name][0]]
    page.shows(".problem", said[page.name][1])
    page.choose("language", "en")
    page.shows(".problem", "the particle is གི")
    assert page.texts(line(1, ".others")) == ["Other lines"]


def test_a_phone_shows_all_of_a_long_line(page):
    page.resize(340, 700)
    page.choose("metre", 15)
    page.click("#write")
    page.click("article button")
    eventually(lambda: page.texts(".count"), ["15"] * 4)
    heights = page.run(
        "return [...document.querySelectorAll('textarea')].map(box => [box.scrollHeight, box.clientHeight])"
    )
    assert all(60 < needed < shown + 15 for needed, shown in heights)  # a row is 43, and the font overhangs it
    assert page.run("return document.documentElement.scrollWidth") <= 340
    eventually(lambda: page.run("return [...document.fonts].map(font => font.status)"), ["loaded"] * 2)
