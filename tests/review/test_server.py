import http.client
import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from lexboot import LexbootError
from lexboot.review.server import ReviewServer
from tests.review.review_support import saved

REJECT = json.dumps({"do": "decide", "cursor": {"label": "substance"}, "term": "methanol", "verdict": "reject"})


def send(url, method="POST", body=REJECT, path=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc)
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): v for name, v in headers.items()}
    connection.request(method, path or parts.path, body if method == "POST" else None, headers)
    return connection.getresponse()


def test_a_decision_survives_a_kill(store):
    words = [sys.executable, "-m", "lexboot", "review", "--store", store, "--name", "c"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert send(re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]).status == 200
        finally:
            process.kill()
    assert saved(store) == {("substance", "methanol"): "reject"}


def test_only_its_own_page_is_answered(server, store):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    for method in ("GET", "POST"):
        for foreign in (
            {"path": "/"},
            {"path": "/wrong/"},
            {"Host": "example.org"},
            {"Origin": "http://localhost:1"},
            {"Origin": "null"},
        ):
            response = send(server.url, method, **foreign)
            assert response.status == 403
            assert server.secret.encode() not in response.read()
    assert send(server.url, Content_Type="text/plain").status == 400
    assert send(server.url, "OPTIONS").getheader("Access-Control-Allow-Origin") is None
    assert not saved(store)
    assert send(server.url, Host="localhost:9000", Origin="http://localhost:9000").status == 200  # through a tunnel


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        REJECT.replace("methanol", "other"),
        REJECT.replace("substance", "metal"),
        REJECT.replace("reject", "move"),
    ],
)
def test_bad_requests(server, store, body):
    assert send(server.url, body=body).status == 400
    assert not saved(store)


def test_a_busy_port(server):
    with pytest.raises(LexbootError, match="--port"):
        ReviewServer(server.review, server.start, server.server_port)
