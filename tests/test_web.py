"""The studio: its API over HTTP, and its page in Chromium."""

import http.client
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from running import start
from verses import MOON

from tibpoem_fairseq.documents.limits import REQUEST_BYTES

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium")) or shutil.which("chromium-browser")
OFFLINE = (
    "--disable-quic --disable-background-networking --disable-component-update --disable-sync --disable-gpu".split()
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address():
    server = start("tibpoem", "serve", "--port", 0)
    yield server.stdout.readline().strip()
    server.kill()
    server.communicate()


def ask(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(
        "GET" if body is None else "POST", path, json.dumps(body) if isinstance(body, dict) else body, headers
    )
    response = connection.getresponse()
    reply = json.load(response)
    connection.close()
    return response.status, reply


def test_it_listens_on_loopback(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    assert 7 in ask(address, "/api/model")[1]["metres"]


def test_twenty_clients_at_once_each_get_their_own_poem(address, poet):
    bodies = [{"topics": [("ཟླ་བ", "rta", "ཨ་མ")[seed % 3]], "seed": seed} for seed in range(20)]
    with ThreadPoolExecutor(20) as clients:
        replies = list(clients.map(lambda body: ask(address, "/api/write", body), bodies))
    expected = [poet.write(*body["topics"], seed=body["seed"]).lines for body in bodies]
    assert [(status, reply["poems"][0]["lines"]) for status, reply in replies] == [(200, lines) for lines in expected]


def test_check(address):
    (stanza,) = ask(address, "/api/check", {"text": "\n".join(MOON).replace("བདག་གི", "བདག་ཀྱི")})[1]["stanzas"]
    assert [(problem["line"], problem["kind"]) for problem in stanza["problems"]] == [(4, "particle")]


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        ({}, {"Origin": "http://elsewhere.invalid"}, 403, "other sites"),
        ({}, {"Origin": "null"}, 403, "other sites"),
        ({}, {"Sec_Fetch_Site": "same-site"}, 403, "other sites"),
        ({}, {"Host": "elsewhere.invalid"}, 403, "host name"),
        ({}, {"Content_Type": "text/plain"}, 400, "JSON"),
        ("{", {}, 400, "JSON"),
        ("[" * 9999, {}, 400, "JSON"),
        ({"topic": "x"}, {}, 400, "topic"),
        ({"topics": ["moonn"]}, {}, 400, "neither Tibetan nor Wylie"),
        ({"n": 50, "stanzas": 3}, {}, 400, "at most 100"),
        (" " * (REQUEST_BYTES + 1), {}, 413, "limit"),
    ],
    ids=range(11),
)
def test_refusals(body, headers, status, cause, address):
    answer, reply = ask(address, "/api/write", body, **headers)
    assert answer == status
    assert cause in reply["error"]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium, on the PATH or in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, address):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request.url)
    )
    page.goto(address)
    expect(page.get_by_label("Metre")).to_have_value("7")
    yield page
    context.close()
    assert faults == []


def desk(page):
    return [line.input_value() for line in page.locator("#lines textarea").all()]


def line(page, number):
    return page.get_by_label(f"Line {number}", exact=True)


def test_write_keep_rewrite_undo_and_reload_by_keyboard(page):
    page.keyboard.type("zla ba\n")
    expect(page.locator("article")).to_have_count(3)
    for _ in range(5):  # metre, style, Write, the forms, and then the first poem
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(line(page, 1)).to_be_focused()
    first = desk(page)
    assert "ཟླ་བ" in "".join(first)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    page.get_by_role("button", name="Rewrite the rest").press("Enter")
    expect(line(page, 4)).not_to_have_value(first[3])
    second = desk(page)
    assert second[0] == first[0]

    page.reload()
    expect(page.locator("article")).to_have_count(3)
    expect(page.get_by_label("Keep line 1")).to_be_checked()
    expect(page.get_by_label("Topic")).to_have_value("zla ba")
    assert desk(page) == second
    page.get_by_role("button", name="Undo").press("Enter")
    assert desk(page) == first


def test_scansion_follows_typing_and_a_line_has_alternatives(page):
    for number, text in enumerate(MOON, 1):
        line(page, number).fill(text)
    line(page, 4).fill("བདག་ཀྱི་སེམས་ལ་དགའ། །")
    expect(page.locator(".scansion").nth(3)).to_contain_text("5 syllables, where the metre has 7")
    expect(page.locator(".scansion").nth(3)).to_contain_text("the particle is གི")
    page.get_by_label("Other lines for line 4").click()
    expect(page.locator(".alternatives button")).to_have_count(4)
    chosen = page.locator(".alternatives button").nth(1).text_content()
    page.locator(".alternatives button").nth(1).click()
    assert desk(page) == [*MOON[:3], chosen]
    expect(page.locator(".count")).to_have_text(["7"] * 4)


def test_paste_copy_and_save(page):
    page.evaluate("text => navigator.clipboard.writeText(text)", "".join(MOON))
    line(page, 1).press("ControlOrMeta+V")
    expect(line(page, 4)).to_have_value(MOON[3])
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#desk-status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "\n".join(MOON) + "\n"
    saved = {}
    for kind in ("text", "picture"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save {kind}").click()
        saved[kind] = download.value.path()
    assert saved["text"].read_text(encoding="utf-8") == "\n".join(MOON) + "\n"
    assert sum(Image.open(saved["picture"]).convert("L").histogram()[:60]) > 5000  # ink


def test_typed_markup_stays_text(page):
    page.get_by_label("Topic").fill("<img src=x id=planted>")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("<img src=x id=planted>")
    assert page.locator("#planted").count() == 0


def test_a_phone_needs_no_sideways_scrolling_and_has_the_font(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_label("Metre").select_option("15")
    page.get_by_role("button", name="Write", exact=True).click()
    page.get_by_role("button", name="Work on this").first.click()
    expect(page.locator(".count")).to_have_text(["15"] * 4)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
