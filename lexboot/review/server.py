"""The review page's server. It listens on loopback and answers only its own page.

Every path starts with a secret, which keeps out other sites and other users of the machine. The Host header
must name this machine, against DNS rebinding, and a write must come from the page's own origin.
"""

import hmac
import json
import re
import secrets
import threading
from dataclasses import asdict, replace
from functools import cached_property
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from lexboot.errors import LexbootError
from lexboot.lexicon.judgements import BAND
from lexboot.review.decisions import Choice, Verdict
from lexboot.review.examples import Examples
from lexboot.review.pages import render
from lexboot.review.session import Review
from lexboot.review.view import Cursor, Viewer

MAX_BODY = 1 << 20
EXAMPLES = 3
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # on any port, for an SSH tunnel
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Action(BaseModel):
    do: Literal["open", "go", "find", "decide", "undo", "examples"]
    cursor: Cursor | None = None  # by default where the review starts
    term: str = ""  # to decide on or to find
    verdict: Verdict = "undecided"
    to: str | None = None
    forms: dict[str, list[str]] = Field(default={}, max_length=BAND)  # by term, to get examples for


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, review: Review, start: Cursor, port: int = 0) -> None:
        review.check_class(start.label)
        self.review, self.viewer, self.start = review, Viewer(review), start
        self.secret = secrets.token_urlsafe(16)
        self._lock = threading.Lock()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise LexbootError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from error

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self.review.store)

    def answer(self, action: Action) -> dict[str, Any]:
        if action.do == "examples":  # slow at times, so decisions do not wait for it
            try:
                found = self._examples.find(action.forms, EXAMPLES)
            except OSError:  # a job has compacted the store since
                vars(self).pop("_examples", None)
                found = self._examples.find(action.forms, EXAMPLES)
            return {term: list(map(asdict, examples)) for term, examples in found.items()}
        with self._lock:
            cursor, message = self._act(action, action.cursor or self.start)
            return self.viewer.view(cursor) | {"message": message}

    def _act(self, action: Action, cursor: Cursor) -> tuple[Cursor, str]:
        review, viewer = self.review, self.viewer
        review.check_class(cursor.label)
        if action.do == "open":
            review.log.refresh()
            return viewer.next_open(replace(cursor, at=0)), ""
        if action.do == "find":
            found = viewer.search(cursor, action.term)
            return found or cursor, "" if found else f"No term here contains “{action.term}”."
        if action.do == "decide":
            if action.term not in viewer.positions(cursor):
                raise LexbootError(f"{action.term!r} is not in this list. Reload the page.")
            review.record([Choice(cursor.label, action.term, action.verdict, action.to)])
            cursor = replace(cursor, at=viewer.positions(cursor)[action.term] + (action.verdict != "undecided"))
            done = {"accept": "Accepted", "reject": "Rejected", "move": "Moved", "undecided": "Cleared"}
            where = f" to {action.to}" if action.to else ""
            return viewer.next_open(cursor), f"{done[action.verdict]} “{action.term}”{where}. Saved."
        if action.do == "undo":
            for choice in review.undo():
                cursor = replace(cursor, label=choice.label)
                if choice.term not in viewer.positions(cursor):
                    cursor = replace(cursor, listing="decided")
                return replace(cursor, at=viewer.positions(cursor)[choice.term]), f"Undone for “{choice.term}”. Saved."
            return cursor, "Nothing to undo."
        return cursor, ""


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if self._admitted():
            self._send(HTTPStatus.OK, "text/html", render("review", connects=True, lexicon=self.server.review.lexicon))

    def do_POST(self) -> None:
        if not self._admitted():
            return
        length = self.headers.get("Content-Length", "")
        if self.headers.get_content_type() != "application/json" or not re.fullmatch("[0-9]{1,9}", length):
            self._refuse(HTTPStatus.BAD_REQUEST, "Send JSON, with its length.")
        elif int(length) > MAX_BODY:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"Send at most {MAX_BODY:,} bytes.")
        else:
            try:
                answer = self.server.answer(Action.model_validate_json(self.rfile.read(int(length))))
            except (ValidationError, LexbootError, OSError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, str(error))
            else:
                self._send(HTTPStatus.OK, "application/json", json.dumps(answer))

    def _admitted(self) -> bool:
        host = self.headers.get("Host", "")
        admitted = bool(
            LOOPBACK.fullmatch(host)
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and hmac.compare_digest(self.path.rstrip("/").encode(), f"/{self.server.secret}".encode())
        )
        if not admitted:
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that `lexboot review` printed.")
        return admitted

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", reason)

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        try:
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:  # the tab was closed
            pass

    def log_message(self, format: str, *args: Any) -> None:
        """Paths hold the secret."""
