"""The JSON API, as `docs/studio.md` describes it."""

import threading
from typing import Annotated, Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass
from werkzeug.exceptions import HTTPException

from ..composing.poet import Poet
from ..composing.request import Request
from ..documents.limits import REQUEST_BYTES
from ..errors import InputError
from ..prosody.scansion import scan, scan_rows
from .guard import add_headers, refuse_other_sites

MOST_STANZAS_A_REQUEST = 100
Metre = Annotated[int | None, Field(ge=1, le=100)]
Reply = dict[str, Any]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")
    metre: Metre = None


@dataclass(frozen=True, config=Body.model_config)
class Write(Request):
    n: Annotated[int, Field(ge=1)] = 1


class Check(Body):
    text: str


class Scan(Body):
    lines: list[Annotated[str, Field(max_length=1000)]] = Field(max_length=400)


def _describe(error: Exception) -> tuple[Reply, int]:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return {"error": f"{'.'.join(map(str, first['loc'][:1])) or 'the request'}: {first['msg']}"}, 400
    return {"error": str(error)}, 400


def create_app(poet: Poet, host: str = "localhost") -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    app.before_request(lambda: refuse_other_sites(host))
    app.after_request(add_headers)
    for kind in (HTTPException, ValidationError, InputError):
        app.register_error_handler(kind, _describe)
    read_write = TypeAdapter(Write).validate_json
    writing = threading.Lock()  # one search already uses every core

    def body() -> bytes:
        if not request.is_json:  # another site's form can send any other type without asking
            raise InputError("send JSON, with Content-Type: application/json")
        return request.get_data()

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/model")
    def model() -> Reply:
        return {"metres": poet.metres, "styles": poet.styles, "default_style": poet.model.default_style}

    @app.post("/api/write")
    def write() -> Reply:
        asked = read_write(body())
        if asked.n * poet.read(asked).stanzas > MOST_STANZAS_A_REQUEST:
            raise InputError(f"one request may ask for at most {MOST_STANZAS_A_REQUEST} stanzas in all")
        with writing:
            poems = next(poet.write_all([asked], asked.n))
        return {
            "poems": [poem.to_dict() | {"wylie": poem.wylie, "pronunciation": poem.pronunciation} for poem in poems]
        }

    @app.post("/api/check")
    def check() -> Reply:
        asked = Check.model_validate_json(body())
        return {"stanzas": [stanza.to_dict() for stanza in scan(asked.text, asked.metre)]}

    @app.post("/api/scan")
    def scan_lines() -> Reply:
        asked = Scan.model_validate_json(body())
        return {"lines": [line and line.to_dict() for line in scan_rows(asked.lines, asked.metre)]}

    return app
