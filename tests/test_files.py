"""`extract` and `check` on files as people save them, and on files that are bad."""

import gzip
import io
import json
import os
import random
import resource
import signal
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import docx
import psutil
import pytest
from running import finish, run, start
from verses import LINES, MOON, PROSE, STANZAS, as_text, toy_stanzas

from tibpoem_fairseq.documents import limits
from tibpoem_fairseq.documents.text import decode
from tibpoem_fairseq.extraction import harvest

TEXT = "\n\n".join("\n".join(stanza) for stanza in STANZAS)
PARAGRAPHS = ["<p>" + "<br/>\n".join(stanza) + "</p>" for stanza in STANZAS]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:xz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                member.size = len(content)
            else:
                member.type, member.linkname = tarfile.SYMTYPE, str(content)
            archive.addfile(member, io.BytesIO(content) if member.isfile() else None)
    return buffer.getvalue()


def word():
    document = docx.Document()
    for line in LINES[:12]:
        paragraph = document.add_paragraph(line[:4])
        paragraph.add_run(line[4:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = "\n".join(LINES[12:])
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def edited_word(edit):
    with zipfile.ZipFile(io.BytesIO(word())) as package:
        return zipped({name: edit(package.read(name)) for name in package.namelist()})


def tracked(part):
    ruby = "<w:r><w:ruby><w:rt><w:r><w:t>ཀ་</w:t></w:r></w:rt><w:rubyBase/></w:ruby></w:r>"
    deleted = "<w:del><w:r><w:br/><w:delText>ཁ་</w:delText></w:r></w:del>"
    joined = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr></w:p><w:p>"
    return part.replace(b"<w:r><w:rPr><w:b/>", f"{ruby}{deleted}<w:r><w:rPr><w:b/>".encode()).replace(
        b"<w:p>", joined.encode()
    )


def strict(part):
    return part.replace(
        b"schemas.openxmlformats.org/wordprocessingml/2006", b"purl.oclc.org/ooxml/wordprocessingml"
    ).replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument")


def epub():
    items = '<item id="one" href="z%201.xhtml"/><item id="two" href="a.xhtml"/><item id="cover" href="c" media-type="image/png"/>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
            "book/content.opf": f'<package xmlns="urn:opf">{items}<itemref idref="cover"/><itemref idref="one"/><itemref idref="two"/></package>',
            "book/c": b"\x89PNG\0",
            "book/a.xhtml": '<title/><script src="a.js"/>'
            + "".join(PARAGRAPHS[2:]).replace(LINES[9], f"<![CDATA[{LINES[9]}]]>"),
            "book/z 1.xhtml": '<?xml version="1.0" encoding="UTF-8"?>' + "".join(PARAGRAPHS[:2]),
        }
    )


def tei():
    groups = "".join("<lg>" + "".join(f"\n  <l>{line}</l>" for line in stanza) + "</lg>" for stanza in STANZAS)
    groups = groups.replace("ཟླ", f"<choice><sic>ཟ</sic><corr>ཟླ</corr></choice><note>{PROSE}</note>").replace(
        "གངས", 'ག<lb break="no"/>ངས'
    )
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{"".join(MOON)}</teiHeader><text>{groups}</text></TEI>'.encode()


DOCUMENTS = {
    **{
        f"{encoding}.txt": TEXT.replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030")
    },
    "poem.md": ("# Songs\n\n> " + TEXT.replace("\n", "\n> ").replace("ཟླ་བ", "[**ཟླ**་བ](moon.html)")).encode(),
    "poem.html": f"<title>{MOON[0]}</title><script>{MOON[1]}</script>{''.join(PARAGRAPHS)}".replace(
        "ཟླ", "<b>&#3935;ླ</b><!-- x -->"
    ).encode(),
    "poem.docx": word(),
    "tracked.docx": edited_word(tracked),
    "strict.docx": edited_word(strict),
    "fonts.html": ("<font size=2>" * 3000).join(PARAGRAPHS).encode(),
    "appended.html": "".join(f"<html><body>{paragraph}</body></html>" for paragraph in PARAGRAPHS).encode(),
    "western.html": ("<title>Poème é</title>" + "".join(PARAGRAPHS)).encode("cp1252", "xmlcharrefreplace"),
    "poem.epub": epub(),
    "poem.xml": tei(),
}
ARCHIVES = {
    "poem.txt.gz": gzip.compress(TEXT.encode()),
    "books.zip": zipped({"a/poem.docx": word(), "__MACOSX/a/._poem.docx": b"\0", "cover.jpg": b"\xff"}),
    "books.tar.xz": tarred({"./inner.zip": zipped({"poem.txt": TEXT})}),
}


@pytest.fixture
def extract(tibpoem, tmp_path):
    def call(files):
        for name, content in files.items():
            (tmp_path / "books" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "books" / name).write_bytes(content)
        output = tmp_path / "stanzas.jsonl"
        result = tibpoem("extract", tmp_path / "books", "-o", output)
        return result, [json.loads(row) for row in output.read_text().splitlines()] if output.exists() else None

    return call


@pytest.mark.parametrize("name", DOCUMENTS | ARCHIVES)
def test_extract_reads(name, extract):
    result, rows = extract({name: (DOCUMENTS | ARCHIVES)[name]})
    assert result.status == 0
    assert [row["lines"] for row in rows] == STANZAS
    assert [row["metre"] for row in rows] == [7, 7, 7, 9]
    assert rows[0]["source"].startswith(name)
    assert "4 stanzas (by metre, 7: 3, 9: 1)" in result.err


@pytest.mark.parametrize("name", DOCUMENTS)
def test_check_reads(name, tibpoem, tmp_path):
    (tmp_path / name).write_bytes(DOCUMENTS[name])
    result = tibpoem("check", tmp_path / name, "--json")
    assert (result.status, [row["lines"] for row in result.rows]) == (0, STANZAS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", b"%PDF-1.7 zla ba", "PDF"),
        ("renamed.txt", b"%PDF-1.7 zla ba", "PDF"),
        ("old.rtf", b"{\\rtf1{\\fonttbl{\\f0 Dedris-a;}} ka kha}", "pre-Unicode Tibetan font"),
        ("old.doc", b"\xd0\xcf\x11\xe0", ".docx"),
        ("cut.docx", word()[:500], "damaged"),
        ("damaged.docx", (Path(__file__).parent / "faults" / "damaged.docx").read_bytes(), "damaged"),
        ("bare.txt", MOON[0].replace(" ", "").encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("deep.html", b"<b></x>" * 300_000, "unclosed tags"),
        ("cut.xml", tei()[:300], "damaged"),
        ("cut.tar.xz", tarred({"a.txt": os.urandom(9000)})[:4000], "cut short"),
        ("name.tar.xz", tarred({"a" * 2 * limits.MB: b""}), "headers is larger"),
        ("noise.txt", bytes(range(256)), "not text"),
        ("deep.zip", zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"a.txt": TEXT})})})}), "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_and_loses_nothing_else(name, content, cause, extract):
    result, rows = extract({name: content, "good.txt": TEXT.encode()})
    assert (result.status, len(rows)) == (1, 4)
    assert name in result.err
    assert cause in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_short_texts_are_never_taken_for_another_encoding(encoding):
    """Tibetan in UTF-8 is often valid GB18030 as well."""
    running = "༄།།" + "".join(LINES).replace(" ", "")
    for text in (running[first:end] for first in (0, 3, 40) for end in range(44, len(running), 7)):
        assert decode(text.encode(encoding)) == text


def test_nothing_readable_leaves_earlier_output_alone(extract, tmp_path):
    (tmp_path / "stanzas.jsonl").write_text('{"earlier": 1}')
    result, rows = extract({"english.txt": b"Nothing here is Tibetan, unfortunately."})
    assert (result.status, rows) == (2, [{"earlier": 1}])
    assert "neither Tibetan nor Wylie" in result.err


def test_archives_and_xml_reach_nothing_outside(extract, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text(TEXT)
    entity = f'<!DOCTYPE t [<!ENTITY e SYSTEM "{secret.as_uri()}">]><t>&e;</t>'
    files = {
        "link.tar": tarred({"a.txt": secret, "../escaped.txt": PROSE.encode()}, "w"),
        "entity.xml": entity.encode(),
    }
    assert extract(files)[1] == []
    assert not list(tmp_path.rglob("escaped.txt"))


def test_no_input_is_overwritten(tibpoem, tmp_path):
    book = tmp_path / "poem.txt"
    book.write_text(TEXT)
    for path in (book, tmp_path):
        assert "would overwrite the input" in tibpoem("extract", path, "-o", book).err
    assert book.read_text() == TEXT


def test_input_past_the_limits_is_refused_in_little_memory_and_time(tmp_path):
    megabyte = gzip.compress(bytes(limits.MB))
    (tmp_path / "bomb.txt.gz").write_bytes(megabyte * 20_000)
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(limits.TEXT_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("word/document.xml", bytes(limits.MEMBER_BYTES + 1))
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(10))
    (tmp_path / "laughs.xml").write_text(f'<!DOCTYPE t [<!ENTITY e0 "ཀ">{entities}]><t>&e10;</t>')

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1000 * limits.MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    result = run("tibpoem", "extract", tmp_path, "-o", tmp_path / "out.jsonl", check=False, preexec_fn=cap)
    assert result.status == 2
    assert result.err.count("larger than the limit") == 3
    assert "cannot read laughs.xml" in result.err


@pytest.mark.parametrize(
    "unit", ["ཀ", "་", " ", "\n", "(", "[", "{ཀ,", "ཀ ", "\u0f72", "ka ", "ཀ་\n", "ཀ་ཀ་ཀ་ཀ་ཀ་ཀ་ཀ།"]
)
def test_repetition_takes_no_quadratic_time(unit, tmp_path):
    (tmp_path / "odd.txt").write_text(unit * (120_000 // len(unit)) + MOON[0] * (unit != "ka "))

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    assert (
        run("tibpoem", "extract", tmp_path / "odd.txt", "-o", tmp_path / "out", check=False, preexec_fn=cap).status == 0
    )
    assert run("tibpoem", "check", tmp_path / "odd.txt", check=False, preexec_fn=cap).status in (0, 1)


def test_a_large_file_read_in_pieces_gives_the_same(extract, monkeypatch):
    long_prose = PROSE.rstrip("། ").replace("སོ", "ནས་") * 6 + "སོ། །"
    text = "".join(f"{{D{work}}}" + (as_text(toy_stanzas(6, work)) + long_prose) * 3 for work in range(4))
    whole = extract({"volume.txt": text.encode()})[1]
    monkeypatch.setattr(harvest, "_LARGE", 0)
    monkeypatch.setattr(harvest, "_PIECE", 500)
    assert len(whole) > 60
    assert extract({})[1] == whole


@pytest.mark.parametrize(
    ("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_an_interrupted_run_leaves_no_output(signal_number, status, tmp_path):
    os.mkfifo(tmp_path / "endless.txt")
    process = start("tibpoem", "extract", tmp_path / "endless.txt", "-o", tmp_path / "out" / "stanzas.jsonl")
    with (tmp_path / "endless.txt").open("w"):  # returns once the command is reading
        time.sleep(0.1)
        process.send_signal(signal_number)
        result = finish(process, check=False)
    assert (result.status, result.err) == (status, "")
    assert not list((tmp_path / "out").iterdir())


def test_after_a_kill_the_workers_end_and_the_next_run_clears_up(tibpoem, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT * 800)
    os.mkfifo(tmp_path / "endless.txt")
    output = tmp_path / "out" / "stanzas.jsonl"
    process = start("tibpoem", "extract", tmp_path / "a.txt", tmp_path / "endless.txt", "-o", output, "--workers", 2)
    with (tmp_path / "endless.txt").open("w"):
        workers = psutil.Process(process.pid).children()
        assert tibpoem("extract", tmp_path / "a.txt", "-o", output).status == 0
        assert len(list(output.parent.glob(".partial-*"))) == 1  # a live run's is left alone
        process.kill()
        finish(process, check=False)  # the workers hold its pipes until they end
    assert len(workers) == 2
    assert tibpoem("extract", tmp_path / "a.txt", "-o", output).status == 0
    assert list(output.parent.iterdir()) == [output]


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    asked = []
    monkeypatch.setattr(harvest, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(
        harvest, "ProcessPoolExecutor", lambda workers, **_: asked.append(workers) or ThreadPoolExecutor(1)
    )
    assert (list(harvest.harvest([], 128)), asked) == ([], [61])


@pytest.mark.parametrize(("stream", "cause"), [(0, "standard input is closed"), (1, "standard output is closed")])
def test_a_closed_stream(stream, cause):
    result = run("tibpoem", "check", "-", check=False, preexec_fn=lambda: os.close(stream))
    assert result.status == 2
    assert cause in result.err


@pytest.mark.parametrize("name", ["poem.docx", "poem.epub", "poem.xml", "poem.html", "books.zip", "books.tar.xz"])
def test_a_file_damaged_anywhere_is_read_or_named(name, extract):
    chance, whole = random.Random(name), (DOCUMENTS | ARCHIVES)[name]
    places = [chance.choice([chance.randrange(len(whole)), len(whole) - chance.randrange(1, 300)]) for _ in range(40)]
    damaged = {f"{at}{name}": whole[:at] + chance.randbytes(2) + whole[at + 2 :] for at in places}
    result, rows = extract(damaged | {"good.txt": TEXT.encode()})
    assert result.status in (0, 1)
    assert [row["lines"] for row in rows if row["source"] == "good.txt"] == STANZAS


def test_training_ends_with_the_command_that_started_it(tmp_path):
    (tmp_path / "fairseq_cli").mkdir()
    (tmp_path / "fairseq_cli" / "__init__.py").touch()
    (tmp_path / "fairseq_cli" / "train.py").write_text("import time; print('| valid |', flush=True); time.sleep(60)")
    script = "from tibpoem_fairseq.commands.fairseq_calls import run_fairseq; run_fairseq('train')"
    process = start("python", "-c", script, cwd=tmp_path)
    assert "| valid |" in process.stderr.readline()
    (training,) = psutil.Process(process.pid).children()
    process.kill()
    finish(process, check=False)
    for _ in range(100):
        time.sleep(0.05)
        with suppress(psutil.NoSuchProcess):
            if training.status() != psutil.STATUS_ZOMBIE:
                continue
        return
    pytest.fail("training outlived the command")
