"""Sends one of the web client's files: packed if the browser takes that, or not at all if held."""

import mimetypes
from pathlib import Path

from litestar import Response
from litestar.datastructures import Headers
from litestar.response.file import File, create_etag_for_file

_ENCODINGS = {"br": ".br", "gzip": ".gz"}
_MEDIA_TYPES = {".webmanifest": "application/manifest+json", ".woff2": "font/woff2"}


def send_file(file: Path, asked: Headers) -> Response[bytes]:
    hashed = file.parent.name == "assets"
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if hashed else "no-cache",
        "Vary": "Accept-Encoding",
    }
    media_type = _MEDIA_TYPES.get(file.suffix) or mimetypes.guess_type(file)[0]
    name = file.name
    for encoding, suffix in _ENCODINGS.items():
        packed = file.with_name(name + suffix)
        if encoding in asked.get("accept-encoding", "") and packed.is_file():
            file, headers["Content-Encoding"] = packed, encoding
            break
    stat = file.stat()
    headers["ETag"] = create_etag_for_file(file, stat.st_mtime, stat.st_size)
    # Litestar's `File` never reads `If-None-Match`: it answers 200 to a matching tag.
    if headers["ETag"] in asked.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return File(
        file,
        filename=name,
        content_disposition_type="inline",
        media_type=media_type or "application/octet-stream",
        headers=headers,
        stat_result=stat,
    )
