"""Serves the OpenAPI and AsyncAPI documents and /docs. As a script, writes the two documents."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from litestar import Response, route
from litestar.datastructures import State

from pyramid_solitaire.api.asyncapi import asyncapi
from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.openapi import openapi
from pyramid_solitaire.api.reference.page import CONTENT_SECURITY_POLICY, render_page
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS


@dataclass
class Documents:
    """One app's documents, each built on first use."""

    catalogue: Catalogue = CATALOGUE
    sections: Sequence[ModuleType] = SECTIONS
    sub_path: str = ""

    @cached_property
    def openapi(self) -> bytes:
        return _encode(openapi(self.catalogue, self.sections, self.sub_path))

    @cached_property
    def asyncapi(self) -> bytes:
        return _encode(asyncapi(self.catalogue, self.sub_path))


def _encode(document: Json) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _get(path: str, media_type: str) -> route:
    # On a thread, because the first request builds the document, and moves must not wait for it.
    return route(path, http_method=["GET", "HEAD"], media_type=media_type, sync_to_thread=True)


@_get(f"{BASE_PATH}/openapi.json", "application/json")
def openapi_json(state: State) -> bytes:
    return bytes(state.documents.openapi)


@_get(f"{BASE_PATH}/asyncapi.json", "application/json")
def asyncapi_json(state: State) -> bytes:
    return bytes(state.documents.asyncapi)


@_get("/docs", "text/html")
def docs_page(state: State) -> Response[str]:
    headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY, "Cache-Control": "no-cache"}
    return Response(render_page(state.sub_path), headers=headers)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Name two files: one for the OpenAPI document and one for the AsyncAPI document")
    Path(sys.argv[1]).write_bytes(Documents().openapi)
    Path(sys.argv[2]).write_bytes(Documents().asyncapi)
