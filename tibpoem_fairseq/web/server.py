"""Listening for the page."""

import logging
import os
import sys
import webbrowser
from pathlib import Path
from typing import Any

from waitress import create_server

from ..composing.poet import Poet
from ..documents.limits import REQUEST_BYTES
from ..errors import InputError
from .api import create_app

_CONNECTIONS = 200  # each with a thread, so that writes that wait their turn hold up nothing else


def listen(poet: Poet, host: str, port: int, library: Path | None = None) -> tuple[Any, str]:
    """A server that is ready to `run`, and its address."""
    if not 0 <= port <= 65535:
        raise InputError(f"a port is 0 to 65535, not {port}")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(
            create_app(poet, host, library),
            host=host,
            port=port,
            threads=_CONNECTIONS,
            connection_limit=_CONNECTIONS,
            channel_request_lookahead=1,  # to notice a client that has left
            max_request_body_size=4 * REQUEST_BYTES,  # so that one just past the app's limit gets its JSON answer
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    return server, f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def serve(poet: Poet, host: str, port: int, open_browser: bool, library: Path | None = None) -> None:
    server, address = listen(poet, host, port, library)
    print(address, flush=True)
    print("The studio is open. Ctrl-C closes it.", file=sys.stderr)
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if open_browser and has_screen and sys.stdout.isatty():
        webbrowser.open(address)
    server.run()
