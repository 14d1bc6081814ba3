"""The JSON API, as `docs/studio.md` describes it."""

from pathlib import Path
from typing import Annotated, Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass
from werkzeug.exceptions import HTTPException

from ..checking.checker import check, check_rows
from ..composing.model import EFFORTS
from ..composing.poet import Poem, Poet
from ..composing.request import Request
from ..documents.limits import REQUEST_BYTES
from ..errors import InputError
from .desk import LONGEST_LINE, DeskLine, read_pasted
from .guard import add_headers, refuse_other_sites
from .refusals import Refusal
from .rewriting import rewrite
from .subject import described, examples, name_reading, topic_readings
from .turns import Turns
from .verdicts import verdicts
from .words import glossed

MOST_STANZAS_A_REQUEST = 100
_OTHER_LINES = 4
Metre = Annotated[int | None, Field(ge=1, le=100)]
Text = Annotated[str, Field(max_length=LONGEST_LINE)]
Reply = dict[str, Any]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True, config=Body.model_config)
class Write(Request):
    n: Annotated[int, Field(ge=1)] = 1


class Check(Body):
    text: str
    metre: Metre = None


class Scan(Body):
    lines: list[Text] = Field(max_length=400)
    metre: Metre = None


class Subject(Body):
    topics: list[Text] = Field([], max_length=10)
    weave: Text | None = None


class Desk(Body):
    lines: list[DeskLine]
    metre: Metre = None


class Rewrite(Body):
    lines: list[DeskLine]
    request: Write
    only: int | None = None


def _describe(error: Exception) -> tuple[Reply, int]:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return {"error": f"{'.'.join(map(str, first['loc'][:1])) or 'the request'}: {first['msg']}"}, 400
    if isinstance(error, Refusal):
        return {"error": str(error), "key": error.key, "arguments": error.arguments}, 400
    return {"error": str(error)}, 400


def _poem(poem: Poem) -> Reply:
    return poem.to_dict() | {
        "wylie": poem.wylie,
        "pronunciation": poem.pronunciation,
        "readings": list(map(described, poem.readings)),
        "glossed": [glossed(line, poem.metre) for line in poem.lines],
    }


def create_app(poet: Poet, host: str = "localhost", library: Path | None = None) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    app.before_request(lambda: refuse_other_sites(host))
    app.after_request(add_headers)
    for kind in (HTTPException, ValidationError, InputError):
        app.register_error_handler(kind, _describe)
    read_write = TypeAdapter(Write).validate_json
    turns = Turns(poet)

    def body() -> bytes:
        if not request.is_json:  # another site's form can send any other type without asking
            raise InputError("send JSON, with Content-Type: application/json")
        return request.get_data()

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/model")
    def model() -> Reply:
        return {
            "metres": poet.metres,
            "styles": poet.styles,
            "default_style": poet.model.default_style,
            "occasions": poet.occasions,
            "efforts": EFFORTS,
        }

    @app.post("/api/write")
    def write() -> Reply:
        asked = read_write(body())
        if asked.n * poet.read(asked).stanzas > MOST_STANZAS_A_REQUEST:
            raise InputError(f"one request may ask for at most {MOST_STANZAS_A_REQUEST} stanzas in all")
        return {"poems": list(map(_poem, turns.write([asked], asked.n)[0]))}

    @app.get("/api/progress")
    def progress() -> Reply:
        return turns.progress(request.args["job"])

    @app.post("/api/check")
    def check_text() -> Reply:
        asked = Check.model_validate_json(body())
        return {"stanzas": [stanza.to_dict() for stanza in check(asked.text, asked.metre)]}

    @app.post("/api/scan")
    def scan_lines() -> Reply:
        asked = Scan.model_validate_json(body())
        return {"lines": [line and line.to_dict() for line in check_rows(asked.lines, asked.metre)]}

    @app.post("/api/readings")
    def readings() -> Reply:
        asked = Subject.model_validate_json(body())
        name = described(name_reading(asked.weave)) if asked.weave else None
        return {"topics": list(map(described, topic_readings(asked.topics))), "weave": name}

    @app.post("/api/find")
    def find() -> Reply:
        return {"stanzas": examples(topic_readings(Subject.model_validate_json(body()).topics), library)}

    @app.post("/api/desk/paste")
    def paste() -> Reply:
        return {"lines": [line.model_dump() for line in read_pasted(Check.model_validate_json(body()).text)]}

    @app.post("/api/desk/verdicts")
    def judge() -> Reply:
        asked = Desk.model_validate_json(body())
        return {"lines": verdicts(asked.lines, asked.metre)}

    @app.post("/api/desk/rewrite")
    def rewrite_lines() -> Reply:
        asked = Rewrite.model_validate_json(body())
        offers = 1 if asked.only is None else _OTHER_LINES
        return {"lines": rewrite(turns, asked.request, asked.lines, asked.only, offers)}

    return app
