"""Sharing one poet among clients: who waits, how far each has got, and who has left."""

import threading
from collections.abc import Sequence

from flask import abort, request

from ..composing.poet import Poem, Poet
from ..composing.request import Request

_SHORT = 12  # stanzas
_LOOK_EVERY = 0.2  # seconds, while waiting
_CLIENT_LEFT = 408


class Turns:
    def __init__(self, poet: Poet) -> None:
        self.poet = poet
        # One search already uses every core; the second lane only spares short writes a wait behind a long one.
        self._short, self._long = threading.Lock(), threading.Lock()
        self._finished: dict[str, tuple[list[int], int]] = {}

    def progress(self, job: str) -> dict[str, int]:
        """In stanzas, of the write that was sent with `?job=`; both are 0 before it starts and after it ends."""
        counts, total = self._finished.get(job, ([], 0))
        return {"done": min(sum(counts), total), "total": total}

    def write(self, requests: Sequence[Request], n: int) -> list[list[Poem]]:
        total = n * sum(self.poet.read(asked).stanzas for asked in requests)
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        job, counts = request.args.get("job", ""), list[int]()

        def on_stanzas(count: int) -> None:
            if has_left():
                abort(_CLIENT_LEFT)
            counts.append(count)

        lane = self._short if total <= _SHORT else self._long
        while not lane.acquire(timeout=_LOOK_EVERY):
            on_stanzas(0)
        try:
            on_stanzas(0)
            self._finished[job] = counts, total
            return list(self.poet.write_all(requests, n, on_stanzas))
        finally:
            self._finished.pop(job, None)
            lane.release()
