"""Listening for the page."""

import logging
import os
import sys
import webbrowser

from waitress import create_server

from ..composing.poet import Poet
from ..documents.limits import REQUEST_BYTES
from ..errors import InputError
from .api import create_app


def serve(poet: Poet, host: str, port: int, open_browser: bool) -> None:
    if not 0 <= port <= 65535:
        raise InputError(f"a port is 0 to 65535, not {port}")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        # A little over the app's limit, so that a request just past it gets the app's JSON answer.
        server = create_server(
            create_app(poet, host), host=host, port=port, threads=8, max_request_body_size=4 * REQUEST_BYTES
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    print(address, flush=True)
    print("The studio is open. Ctrl-C closes it.", file=sys.stderr)
    has_screen = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if open_browser and has_screen and sys.stdout.isatty():
        webbrowser.open(address)
    server.run()
