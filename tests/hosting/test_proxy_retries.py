"""deploy/Caddyfile sends a request again when its replica goes away before answering."""

import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pyramid_solitaire.api.forms import MAX_IMPORT_BYTES
from tests.hosting.client import http
from tests.hosting.proxy import DEPLOY, caddy, free_port

pytestmark = pytest.mark.installs

PATHS = json.loads((DEPLOY.parent / "docs/openapi.json").read_text())["paths"]
METHODS = sorted({method.upper() for path in PATHS.values() for method in path})


class Flaky(BaseHTTPRequestHandler):
    """Hangs up the first time that it is asked for a path, and then echoes the body."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path in self.server.seen:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)
        self.server.seen.add(self.path)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with ExitStack() as stack:
        replica = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Flaky))
        replica.seen = {"/healthz"}
        threading.Thread(target=replica.serve_forever).start()
        stack.callback(replica.shutdown)
        ports = [free_port(), replica.server_port]  # The first replica is down.
        url, tls = stack.enter_context(caddy(tmp_path_factory.mktemp("caddy"), ports))
        yield stack.enter_context(http(url, tls))


@pytest.mark.parametrize(
    ("method", "size"), [*((each, 10) for each in METHODS), ("POST", MAX_IMPORT_BYTES)]
)
def test_every_request_that_the_api_takes_is_retried_whole(client, method, size):
    answer = client.request(method, f"/{method}/{size}", content=b"x" * size)
    assert (answer.status_code, len(answer.content)) == (200, size)
