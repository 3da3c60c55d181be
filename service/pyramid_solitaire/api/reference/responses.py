"""The answers of the REST operations, with their headers and their links."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, get_args, get_origin

import msgspec
from litestar import Response

from pyramid_solitaire import wire
from pyramid_solitaire.api.problems import MEDIA_TYPE, STATUS
from pyramid_solitaire.api.reference.examples import ANSWERS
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
        "description": "Names the request in the service's log. Every answer has one.",
        "required": True,
        "schema": {"type": "string"},
    },
}
_HEADER_OF = {401: "WWW-Authenticate", 429: "Retry-After", 500: "X-Request-Id", 503: "Retry-After"}


def _links(targets: str, **pointers: str) -> Json:
    parameters = {name: f"$response.body#{pointer}" for name, pointer in pointers.items()}
    return {name: {"operationId": name, "parameters": parameters} for name in targets.split()}


_LINKS = {
    "create_token": _links("delete_token", token_id="/id"),
    "create_game": _links("get_game play_move get_hint resign_game", game_id="/id")
    | _links("get_deal", seed="/seed"),
    "play_move": _links("play_move", game_id="/id"),
    "resign_game": _links("get_replay get_review", game_id="/id"),
    "create_race": _links(
        "get_race join_race leave_race set_ready start_race close_race", code="/code"
    ),
    "start_race": _links("get_game play_move resign_game", game_id="/me/game_id"),
    "get_race": _links("rematch_race", code="/code"),
    "rematch_race": _links("get_race start_race", code="/code"),
    "list_games": _links("list_games", cursor="/next"),
    "list_races": _links("list_races", cursor="/next"),
    "list_tokens": _links("list_tokens", cursor="/next"),
    "get_leaderboard": _links("get_replay", game_id="/items/0/game_id"),
}


class Responses:
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self.shared: Json = {}

    def successes(self, operation_id: str, status: int, answer: Any) -> Json:
        if status == 204:
            return {"204": {"description": "Done."}}
        may_exist = get_origin(answer) is Response
        kind = get_args(answer)[0] if may_exist else answer
        example = msgspec.to_builtins(ANSWERS[operation_id])
        response = {
            "description": kind.__doc__,
            "content": {"application/json": {"schema": self._schemas.of(kind), "example": example}},
            **({"links": _LINKS[operation_id]} if operation_id in _LINKS else {}),
        }
        existing = {"200": response | {"description": "It already existed."}} if may_exist else {}
        return existing | {str(status): response}

    def refusals(self, refusals: Iterable[type[RefusalError]]) -> Json:
        by_status: dict[int, list[type[RefusalError]]] = defaultdict(list)
        for refusal in dict.fromkeys(refusals):
            by_status[STATUS[refusal]].append(refusal)
        return {str(status): self._share(status, by_status[status]) for status in sorted(by_status)}

    def _share(self, status: int, refusals: list[type[RefusalError]]) -> Json:
        name = "Or".join(refusal.code.title().replace("_", "") for refusal in refusals)
        header = _HEADER_OF.get(status)
        self.shared[name] = {
            "description": "\n\n".join(f"`{each.code}`: {each.__doc__}" for each in refusals),
            **({"headers": {header: reference("headers", header)}} if header else {}),
            "content": {
                MEDIA_TYPE: {
                    "schema": self._schemas.of(wire.Problem),
                    "examples": {each.code: reference("examples", each.code) for each in refusals},
                }
            },
        }
        return reference("responses", name)
