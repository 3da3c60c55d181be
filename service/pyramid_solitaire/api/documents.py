"""Serves the API's documents. Run as a module, it writes them to the two files named."""

import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from litestar import Response, route

from pyramid_solitaire.api.asyncapi import asyncapi
from pyramid_solitaire.api.openapi import openapi
from pyramid_solitaire.api.reference.page import Page, render_page
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.api.routes import BASE_PATH


@cache
def text_of(document: Callable[[], Json]) -> bytes:
    return (json.dumps(document(), indent=2, ensure_ascii=False) + "\n").encode()


@cache
def _page() -> Page:
    return render_page(json.loads(text_of(openapi)), json.loads(text_of(asyncapi)))


def _reading(path: str, media_type: str) -> route:
    # On a thread, because the first request builds the document, and moves must not wait for it.
    return route(path, http_method=["GET", "HEAD"], media_type=media_type, sync_to_thread=True)


@_reading(f"{BASE_PATH}/openapi.json", "application/json")
def openapi_json() -> bytes:
    return text_of(openapi)


@_reading(f"{BASE_PATH}/asyncapi.json", "application/json")
def asyncapi_json() -> bytes:
    return text_of(asyncapi)


@_reading("/docs", "text/html")
def docs_page() -> Response[bytes]:
    html, policy = _page()
    return Response(html, headers={"Content-Security-Policy": policy, "Cache-Control": "no-cache"})


ROUTES = [openapi_json, asyncapi_json, docs_page]

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Name two files: one for the OpenAPI document and one for the AsyncAPI document")
    for file, document in zip(sys.argv[1:], (openapi, asyncapi), strict=True):
        Path(file).write_bytes(text_of(document))
