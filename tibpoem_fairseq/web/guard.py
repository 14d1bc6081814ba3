"""Keeping other sites, which can make a visitor's browser send requests here, out."""

import ipaddress
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from flask import Response, abort, request

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# With `nosniff` a wrong type is fatal, and Python would ask Windows' registry, which often has one.
_TYPES = {"": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json"}


def _is_ours(host: str, own_name: str) -> bool:
    """Another site can point a name of its own at this address, but cannot be served from a bare address."""
    name = None
    try:
        name = urlsplit(f"//{host}").hostname
        ipaddress.ip_address(name or "")
    except ValueError:
        return name in ("localhost", own_name)
    return True


def refuse_other_sites(own_name: str) -> None:
    if not _is_ours(request.headers.get("Host", ""), own_name):
        abort(403, "this server does not answer to that host name")
    is_link = request.method == "GET" and request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not is_link
    if is_foreign or request.headers.get("Origin", "") not in ("", f"http://{request.host}"):
        abort(403, "requests from other sites are refused")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    fixed_type = _TYPES.get(PurePosixPath(request.path).suffix)
    if fixed_type and request.endpoint in ("page", "static") and response.status_code < 400:
        response.mimetype = fixed_type
    return response
