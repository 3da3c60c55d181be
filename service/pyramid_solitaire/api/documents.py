"""Serves the API's documents. Run as a module, it writes them to the two files named."""

import json
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType

from litestar import Response, route
from litestar.datastructures import State

from pyramid_solitaire.api.asyncapi import asyncapi
from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.openapi import openapi
from pyramid_solitaire.api.reference.page import Page, render_page
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS


class Documents:
    """One app's documents, each built when it is first asked for."""

    def __init__(
        self,
        catalogue: Catalogue = CATALOGUE,
        sections: Sequence[ModuleType] = SECTIONS,
        sub_path: str = "",
    ) -> None:
        self._catalogue = catalogue
        self._sections = sections
        self._sub_path = sub_path

    @cached_property
    def openapi(self) -> bytes:
        return _text_of(openapi(self._catalogue, self._sections, self._sub_path))

    @cached_property
    def asyncapi(self) -> bytes:
        return _text_of(asyncapi(self._catalogue, self._sub_path))

    @cached_property
    def page(self) -> Page:
        return render_page(json.loads(self.openapi), json.loads(self.asyncapi), self._sub_path)


def _text_of(document: Json) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _reading(path: str, media_type: str) -> route:
    # On a thread, because the first request builds the document, and moves must not wait for it.
    return route(path, http_method=["GET", "HEAD"], media_type=media_type, sync_to_thread=True)


@_reading(f"{BASE_PATH}/openapi.json", "application/json")
def openapi_json(state: State) -> bytes:
    return bytes(state.documents.openapi)


@_reading(f"{BASE_PATH}/asyncapi.json", "application/json")
def asyncapi_json(state: State) -> bytes:
    return bytes(state.documents.asyncapi)


@_reading("/docs", "text/html")
def docs_page(state: State) -> Response[bytes]:
    html, policy = state.documents.page
    return Response(html, headers={"Content-Security-Policy": policy, "Cache-Control": "no-cache"})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Name two files: one for the OpenAPI document and one for the AsyncAPI document")
    Path(sys.argv[1]).write_bytes(Documents().openapi)
    Path(sys.argv[2]).write_bytes(Documents().asyncapi)
