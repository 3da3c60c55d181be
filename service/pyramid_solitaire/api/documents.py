"""Serves the API's documents. Run as a module, it writes them to the files named."""

import json
import sys
from functools import cache
from pathlib import Path

from litestar import get

from pyramid_solitaire.api.openapi import openapi
from pyramid_solitaire.api.routes import BASE_PATH


@cache
def openapi_text() -> str:
    return json.dumps(openapi(), indent=2, ensure_ascii=False) + "\n"


@get(f"{BASE_PATH}/openapi.json", media_type="application/json")
async def openapi_json() -> bytes:
    return openapi_text().encode()


ROUTES = [openapi_json]

if __name__ == "__main__":
    Path(sys.argv[1]).write_text(openapi_text(), encoding="utf-8")
