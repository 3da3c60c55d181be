"""What a request's head may hold. The limits are far above what browsers and proxies send."""

import re
from collections.abc import Iterable

MAX_HEAD_BYTES = 64 * 1024
MAX_HEADERS = 128
MAX_URL_BYTES = 8 * 1024

# Links and the page's policy repeat it, so it is a name or an address, with a port, and no more.
_HOST = re.compile(rb"(\[[\w:.%-]{2,64}\]|[\w.~-]{0,253})(:\d{0,5})?")


class BadRequestError(Exception):
    """A request that the app never gets to answer."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def check_size(head_bytes: int) -> None:
    """`head_bytes` is what has come of a head that is not yet complete."""
    if head_bytes >= MAX_HEAD_BYTES:
        raise BadRequestError(431, f"A request's headers have at most {MAX_HEAD_BYTES // 1024} KiB")


def check_count(headers: int) -> None:
    if headers > MAX_HEADERS:
        raise BadRequestError(431, f"A request has at most {MAX_HEADERS} headers")


def check_url(url: bytes) -> None:
    if len(url) > MAX_URL_BYTES:
        raise BadRequestError(414, f"A URL has at most {MAX_URL_BYTES // 1024} KiB")


def check_host(headers: Iterable[tuple[bytes, bytes]]) -> None:
    """None at all is fine: health checks often send none."""
    hosts = [value for name, value in headers if name == b"host"]
    if len(hosts) > 1 or (hosts and not _HOST.fullmatch(hosts[0])):
        raise BadRequestError(400, "The Host header has to be one name or address, with any port")
