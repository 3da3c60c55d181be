"""The error responses that the REST operations share, with their headers."""

from collections import defaultdict
from collections.abc import Iterable

from pyramid_solitaire import wire
from pyramid_solitaire.api.problems import MEDIA_TYPE
from pyramid_solitaire.api.reference.schemas import Json, Schemas, reference
from pyramid_solitaire.wire.errors import RefusalError

HEADERS = {
    "Retry-After": {
        "description": "Seconds to wait before sending the request again.",
        "required": True,
        "schema": {"type": "integer", "minimum": 1},
    },
    "WWW-Authenticate": {
        "description": "Always `Bearer`.",
        "required": True,
        "schema": {"type": "string"},
    },
    "X-Request-Id": {
        "description": "Identifies the request in the service's log. Sent with every response.",
        "required": True,
        "schema": {"type": "string"},
    },
}
_HEADER_OF = {401: "WWW-Authenticate", 429: "Retry-After", 500: "X-Request-Id", 503: "Retry-After"}


class Responses:
    def __init__(self, schemas: Schemas) -> None:
        self._problem = schemas.of(wire.Problem)
        self.shared: Json = {}

    def for_errors(self, refusals: Iterable[type[RefusalError]]) -> Json:
        by_status: dict[int, list[type[RefusalError]]] = defaultdict(list)
        for refusal in dict.fromkeys(refusals):
            by_status[refusal.status].append(refusal)
        return {
            str(status): self._shared_response(status, by_status[status])
            for status in sorted(by_status)
        }

    def _shared_response(self, status: int, refusals: list[type[RefusalError]]) -> Json:
        name = "Or".join(refusal.code.title().replace("_", "") for refusal in refusals)
        header = _HEADER_OF.get(status)
        self.shared[name] = {
            "description": "\n\n".join(f"`{each.code}`: {each.__doc__}" for each in refusals),
            **({"headers": {header: reference("headers", header)}} if header else {}),
            "content": {
                MEDIA_TYPE: {
                    "schema": self._problem,
                    "examples": {each.code: reference("examples", each.code) for each in refusals},
                }
            },
        }
        return reference("responses", name)
