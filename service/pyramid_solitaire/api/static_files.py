"""Sends one of the web client's files, precompressed if accepted, or 304 if it is unchanged.

Litestar's static files router does neither: it ignores `Accept-Encoding` and `If-None-Match`.
"""

import mimetypes
import re
from pathlib import Path

from litestar import Response
from litestar.datastructures import Headers
from litestar.response.file import File, create_etag_for_file

_ENCODINGS = {"br": ".br", "gzip": ".gz"}
_CODING = re.compile(r"([\w*-]+)(?:\s*;\s*q=(\d(?:\.\d*)?|\.\d+))?")
_MAX_CODINGS = 32
_IMMUTABLE = "public, max-age=31536000, immutable"
_MEDIA_TYPES = {".webmanifest": "application/manifest+json", ".woff2": "font/woff2"}


def send_file(file: Path, request_headers: Headers) -> Response[bytes]:
    hashed = file.parent.name == "assets"
    headers = {
        "Cache-Control": _IMMUTABLE if hashed else "no-cache",
        "Vary": "Accept-Encoding",
    }
    name = file.name
    for encoding in _accepted_encodings(",".join(request_headers.getall("accept-encoding", []))):
        compressed = file.with_name(name + _ENCODINGS[encoding])
        if compressed.is_file():
            file, headers["Content-Encoding"] = compressed, encoding
            break
    stat = file.stat()
    headers["ETag"] = create_etag_for_file(file, stat.st_mtime, stat.st_size)
    if headers["ETag"] in request_headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return File(
        file,
        filename=name,
        content_disposition_type="inline",
        media_type=_media_type(name),
        headers=headers,
        stat_result=stat,
    )


def send_asset(name: str, content: bytes) -> Response[bytes]:
    """Sends a hashed file that this replica's build lacks."""
    return Response(content, media_type=_media_type(name), headers={"Cache-Control": _IMMUTABLE})


def _media_type(name: str) -> str:
    known = _MEDIA_TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
    return known or "application/octet-stream"


def _accepted_encodings(accept_encoding: str) -> list[str]:
    """Our encodings that rank at least as high as `identity`, best first (RFC 9110, 12.5.3)."""
    items = accept_encoding.lower().split(",", _MAX_CODINGS)[:_MAX_CODINGS]
    codings = (_CODING.fullmatch(item.strip()) for item in items)
    given = {each[1].removeprefix("x-"): float(each[2] or 1) for each in codings if each}
    weight = {name: given.get(name, given.get("*", 0)) for name in (*_ENCODINGS, "identity")}
    accepted = [name for name in _ENCODINGS if weight[name] and weight[name] >= weight["identity"]]
    return sorted(accepted, key=lambda name: -weight[name])
