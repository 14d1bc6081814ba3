"""The studio's server: its API over HTTP, and what it tells the page about a poem."""

import http.client
import json
import mimetypes
import re
from concurrent.futures import ThreadPoolExecutor
from string import Formatter
from urllib.parse import urlsplit

import pytest
from running import ROOT, start
from studio import WatchedPoet, eventually, serving
from verses import HORSE, MOON, SPRING, as_text, toy_stanzas

from tibpoem_fairseq import check, index
from tibpoem_fairseq.documents.limits import REQUEST_BYTES
from tibpoem_fairseq.prosody.remarks import MESSAGES
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.web.api import create_app

WEB = ROOT / "tibpoem_fairseq" / "web"
WORDINGS = json.loads((WEB / "static" / "messages.json").read_text(encoding="utf-8"))
FAULTS = ROOT / "tests" / "faults"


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
def post(poet):
    client = create_app(poet).test_client()
    return lambda path, **body: client.post(f"/api/{path}", json=body).json


def on_desk(*texts, **fields):
    return [{"text": text, "keep": True, "opens": at % 4 == 0} | fields for at, text in enumerate(texts)]


def rewritten(post, lines, only=None, **request):
    reply = post("desk/rewrite", lines=lines, only=only, request={"effort": "quick", "seed": 1} | request)
    assert "error" not in reply
    return {line["at"]: line["offers"] for line in reply["lines"]}


def test_a_long_write_holds_up_nothing_and_ends_when_its_client_leaves(poet):
    watched = WatchedPoet(poet)
    with serving(watched) as address, watched.holding_long_writes():
        leaver = http.client.HTTPConnection(urlsplit(address).netloc)
        leaver.request("POST", "/api/write?job=a", '{"stanzas": 50}', {"Content-Type": "application/json"})
        eventually(lambda: ask(address, "/api/progress?job=a")[1], {"done": 1, "total": 50})
        assert ask(address, "/api/check", {"text": MOON[0]})[0] == 200
        assert ask(address, "/api/write", {})[0] == 200
        leaver.close()
        eventually(lambda: ask(address, "/api/progress?job=a")[1], {"done": 0, "total": 0})
        assert watched.held_stanzas == 1


def test_scripts_have_their_type_whatever_the_system_says(poet, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    client = create_app(poet).test_client()
    for path, kind in {"/": "html", "/static/studio.js": "javascript", "/static/studio.css": "css"}.items():
        with client.get(path) as response:
            assert response.mimetype == f"text/{kind}"


def names_in(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


@pytest.mark.parametrize("key", MESSAGES)
def test_every_remark_is_in_three_languages(key):
    own = WORDINGS[f"remark.{key}"]
    assert names_in(own["bo"]) == names_in(own["zh"]) == names_in(MESSAGES[key][1])


def test_all_that_the_page_says_is_in_three_languages():
    source = "".join(
        path.read_text(encoding="utf-8") for kind in ("js", "html", "py") for path in WEB.rglob(f"*.{kind}")
    )
    said = set(re.findall(r'(?:\bsay\(|\btool\(|data-say=|data-label=)"([\w.-]+)"', source))
    refused = {f"refusal.{key}" for key in re.findall(r'Refusal\("([\w-]+)"', source)}
    assert {"write", "refusal.unknown-word"} <= said | refused <= set(WORDINGS)
    for key, own in WORDINGS.items():
        assert re.search("[ཀ-ཨ]|^{name}", own["bo"]) and re.search("[一-鿿]|^{name}", own["zh"]), key
        assert "en" in own or key.startswith(("remark.", "refusal.")), key  # the server words those in English
        assert all(names_in(wording) == names_in(own["bo"]) for wording in own.values()), key


PASTED = {
    "single shads": "".join(line.replace("། །", "།") for line in MOON + SPRING),
    "head marks": "༄༅། །" + "".join(MOON + SPRING),
    "two metres": "\n".join([*MOON, "", "* * *", "", *HORSE]),
    "wylie": "nam mkha'i lam du zla ba shar/_/\ngangs ri'i rtse mor 'od zer phog_/\n",
} | {
    name: (FAULTS / f"{name}.txt").read_text(encoding="utf-8")
    for name in """caps colophon fixed-ra heading-with-tsheg ka-numbered nga-no-shad one-wylie-line title-author
    tibetan-title-wylie-poem title-marks title-tsheg visarga wylie-no-slash wylie-title wylie-typos
    wylie-with-phonetics bad-line-as-prose""".split()
}


@pytest.mark.parametrize("name", PASTED)
def test_pasted_text_is_read_and_judged_as_check_does(name, post):
    lines = post("desk/paste", text=PASTED[name])["lines"]
    verdicts = post("desk/verdicts", lines=lines)["lines"]
    on_page = [
        (line["kind"], line["opens"], verdict.get("count", 0), [problem["key"] for problem in verdict["problems"]])
        for line, verdict in zip(lines, verdicts, strict=True)
        if line["kind"] != "other"
    ]
    assert on_page == [
        (part.kind, at == 1, count * (part.kind == "verse"), [found.key for found in part.problems if found.line == at])
        for part in check(PASTED[name])
        for at, count in enumerate(part.counts, 1)
    ]


def test_a_paste_keeps_what_is_not_verse(post):
    text = f"{MOON[0]} (a note) {MOON[1].replace('རྩེ', 'རྩxེ')} {MOON[2]}\nThe moon is rising over there\n{MOON[3]}"
    kept = " ".join(line["text"] for line in post("desk/paste", text=text)["lines"])
    assert [kept.count(part) for part in ("(a note)", "རྩxེ", "The moon is rising over there", MOON[3])] == [1] * 4


@pytest.mark.parametrize("text", ["hello there, world", "zla ba shxr", "月亮", "123", "qqq *", "ཀ་" * 600])
def test_a_line_that_cannot_be_read_has_a_remark(text, post):
    (verdict,) = post("desk/verdicts", lines=on_desk(text))["lines"]
    assert ([problem["kind"] for problem in verdict["problems"]], verdict["written"]) == (["unread"], text)


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        (MOON[3].replace("གི", "ཀྱི"), MOON[3]),
        (MOON[3].replace("གི", "ཀྱི") + " (mine)", MOON[3] + " (mine)"),
        ("bdag kyi sems la dga' ba skyes (mine)", MOON[3] + " (mine)"),
        (MOON[0].replace("ཟླ་བ", "zla ba"), MOON[0]),
        (MOON[0].replace("ནམ་མཁའི་", "nam mkha'i ").replace("ཤར", "shar") + " (mine)", MOON[0] + " (mine)"),
        ("ནམ་མཁའི་ལམ་དུ་ zla ba shar", MOON[0]),
        (MOON[2].replace("་།", "།"), MOON[2]),
        (MOON[1].replace(" །", "། །"), MOON[1]),
    ],
)
def test_a_suggestion_changes_only_its_place(typed, mended, post):
    (verdict,) = post("desk/verdicts", lines=on_desk(typed))["lines"]
    assert [problem["mended"] for problem in verdict["problems"] if problem["kind"] != "word"] == [mended]


def test_a_wrong_word_has_its_mend(post):
    (verdict, *_) = post("desk/verdicts", lines=on_desk(MOON[0].replace("མཁའི", "ཁའི"), *MOON[1:]))["lines"]
    assert ("word", MOON[0]) in [(problem["kind"], problem["mended"]) for problem in verdict["problems"]]


@pytest.mark.parametrize(
    ("text", "one_offer"),
    [
        ("ཉི་མ་ཡི་ནི་འོད་ཟེར་ཤར། །", "ཉིན་བྱེད་ཀྱི་ནི་འོད་ཟེར་ཤར། །"),
        ("རྒྱ་མཚོའི་ཀློང་ན་ཉ་མོ་འཕྱོ། །", "རོལ་མཚོའི་ཀློང་ན་ཉ་མོ་འཕྱོ། །"),
        (MOON[0], "གནམ་གྱི་ལམ་དུ་ཟླ་བ་ཤར། །"),
        ("ཟླ་བ་རུ་ནི་མིག་གིས་བལྟ། །", "བསིལ་ཟེར་དུ་ནི་མིག་གིས་བལྟ། །"),
        ("ཟླ་བ་ནི་མཁའ་ལ་ཤར། །", "རི་བོང་ཅན་ནི་མཁའ་ལ་ཤར། །"),
    ],
)
def test_synonyms_fit_the_metre_and_the_particles(text, one_offer, post):
    (verdict,) = post("desk/verdicts", lines=on_desk(text), metre=7)["lines"]
    offers = [synonym["mended"] for synonym in verdict["words"][0]["synonyms"]]
    assert one_offer in offers
    assert {len(syllables(offer)) for offer in offers} <= {7, len(syllables(text))}


def test_a_line_with_a_cry_is_one_line_of_seven(post):
    lines = on_desk("ཀྱེ་མ། འཁོར་བའི་སེམས་ཅན་རྣམས། །", "", "", "")
    assert {at: len(syllables(offers[0])) for at, offers in rewritten(post, lines).items()} == {1: 7, 2: 7, 3: 7}


@pytest.mark.parametrize("other", ["བདག་གི་སེམས། །", HORSE[0] + HORSE[1], "hello there", "", "ཟླ་བ་_"])
def test_other_lines_come_whatever_state_another_line_is_in(other, post):
    (offers,) = rewritten(post, on_desk(*MOON[:3], other), only=1).values()
    assert len(set(offers)) > 1
    assert {len(syllables(offer)) for offer in offers} == {7}


def test_other_lines_in_a_long_poem_of_two_metres_and_a_title(post):
    lines = on_desk("ཟླ་བའི་གླུ།", kind="heading") + on_desk(*MOON * 60, *HORSE)
    assert [len(syllables(rewritten(post, lines, only=at)[at][0])) for at in (230, 243)] == [7, 9]


def test_a_rewrite_follows_the_request(post):
    lines = on_desk(MOON[0]) + on_desk(*MOON[1:], keep=False, opens=False)
    written = rewritten(post, lines, topics=["horse"], acrostic="ཀ་ཁ་ག་ང", metre=9)
    assert [(at, len(syllables(offers[0]))) for at, offers in written.items()] == [(1, 9), (2, 9), (3, 9)]
    assert [offers[0][0] for offers in written.values()] == list("ཁགང")
    assert "རྟ" in str(written)


def test_examples_come_from_the_library_or_are_said_to_be_model_written(post, poet, tmp_path):
    (tmp_path / "book.txt").write_text("\n".join(MOON) + "\n\n" + as_text(toy_stanzas(4)), encoding="utf-8")
    index(tmp_path / "book.txt", tmp_path / "library.db")
    client = create_app(poet, library=tmp_path / "library.db").test_client()
    (found,) = client.post("/api/find", json={"topics": ["གཟུགས་བརྙན"]}).json["stanzas"]
    assert (found["lines"], found["source"], found["model_written"]) == (MOON, "book.txt", False)
    assert ["".join(word["text"] for word in line) for line in found["glossed"]] == MOON
    assert [stanza["model_written"] for stanza in post("find", topics=["月亮"])["stanzas"]] == [True] * 3


def test_serve_refuses_what_is_no_library(tibpoem, tmp_path):
    refused = tibpoem("serve", "--library", tmp_path / "missing.db")
    assert (refused.status, "does not exist" in refused.err) == (2, True)
