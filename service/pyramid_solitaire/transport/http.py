"""uvicorn's HTTP protocol, mended to keep the body of a request that offers HTTP/2.

Java's HttpClient and `curl --http2` send `Upgrade: h2c`. The parser then skips the body, and an
empty body would count as `{}`.
"""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class HttpProtocol(HttpToolsProtocol):
    def _should_upgrade(self) -> bool:
        """True holds the request back from the app."""
        return any(name == b"upgrade" for name, _ in self.headers)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserError:
                self.send_400_response("This is not an HTTP request")
            except httptools.HttpParserUpgrade as upgrade:
                if super()._should_upgrade():
                    self.handle_websocket_upgrade()
                elif self._should_upgrade():
                    data = self._head_without_the_offer() + data[upgrade.args[0] :]
                    self.parser = httptools.HttpRequestParser(self)
                    self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
                    continue
            return

    def _head_without_the_offer(self) -> bytes:
        version = self.parser.get_http_version().encode()
        first = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)
        headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([first, *headers, b"", b""])
