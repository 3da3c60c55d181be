"""The AsyncAPI document of the WebSocket, made from the wire types. Actions are the server's."""

from importlib.resources import files
from typing import Any, get_args

import msgspec

from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.forms import MAX_BYTES
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.reference.error_examples import PROBLEMS
from pyramid_solitaire.api.reference.schemas import Json, Schemas, reference
from pyramid_solitaire.api.routes import BASE_PATH
from pyramid_solitaire.api.socket import connection
from pyramid_solitaire.wire import socket as messages

_CHANNEL = {"$ref": "#/channels/socket"}
_REPLIES = {
    "hello": ["welcome"],
    "move": ["game", "moved"],
    "deal": ["game"],
    "watch": ["game", "race", "tables", "ok"],
    "unwatch": ["ok"],
    "ping": ["pong"],
}
_PUSHES = {
    "game": "A watched game changed.",
    "race": "A watched race changed.",
    "race_changes": "The racers of a race that is watched with `changes` changed.",
    "tables": "Watched tables changed.",
    "event": "You have an event.",
}
_CLOSE_CODES = {
    1002: "A frame broke the WebSocket protocol. Reconnect.",
    1007: "A text frame was not UTF-8. Reconnect, and don't send it again.",
    1008: "Too many pings, pongs or parts of split messages. Reconnect, and send fewer.",
    1009: f"A frame was over {MAX_BYTES // 1024} KiB. Reconnect, and don't send it again.",
    1011: "The server's pings went unanswered. Reconnect.",
    1012: "The worker is restarting. Reconnect.",
    connection.TRY_LATER[0]: (
        "Too many sockets, new or open, from this address or player. An `error` comes first; "
        "reconnect after its `retry_after_s`."
    ),
    connection.BAD_TOKEN[0]: "The token is unknown or was revoked. Don't reconnect with it.",
    connection.NO_HELLO[0]: f"No `hello` came within {connection.HELLO_WITHIN_S:g} s.",
}
_EXAMPLES: dict[str, Any] = {
    "hello": {"id": 1, "token": examples.SECRET},
    "move": {"id": 2, "game_id": examples.DEALT.id, "move": examples.MOVE, "version": 0},
    "deal": {"id": 2, "passes": "3", "seed": "Pizza Night"},
    "moved": {
        "reply_to": 2,
        "version": 1,
        "waste_top": "7H",
        "expires_at": examples.TIME,
        "stuck": False,
        "assisted": False,
    },
    "watch": {"id": 3, "race_code": examples.RUNNING.code},
    "unwatch": {"id": 4, "race_code": examples.RUNNING.code},
    "ping": {"id": 5},
    "welcome": {
        "reply_to": 1,
        "player": examples.ME,
        "server_time": examples.TIME,
        "takes_changes": True,
    },
    "game": {"reply_to": 2, "game": examples.PLAYED},
    "race": {"race": examples.RUNNING},
    "race_changes": {
        "race_code": examples.RUNNING.code,
        "version": 42,
        "server_time": examples.TIME,
        "changed": [{"at": 1, "cleared": 13, "moves": 18}],
        "order": [1, 0],
    },
    "tables": {"race_code": examples.RUNNING.code, "items": examples.TABLES.items},
    "event": {"event": examples.INVITED},
    "ok": {"reply_to": 4},
    "pong": {"reply_to": 5, "server_time": examples.TIME},
    "error": {"reply_to": 2, "error": PROBLEMS["illegal_move"]},
}


def asyncapi(catalogue: Catalogue = CATALOGUE, sub_path: str = "") -> Json:
    schemas = Schemas(catalogue)
    types = {
        kind.__struct_config__.tag: kind
        for kind in (*get_args(messages.FromClient), *get_args(messages.FromServer))
    }
    described = {tag: _message(kind, schemas) for tag, kind in types.items()}
    received = {
        tag: {
            "action": "receive",
            "title": tag,
            "description": types[tag].__doc__,
            **_on_channel(tag),
            "reply": _on_channel(*replies, "error"),
        }
        for tag, replies in _REPLIES.items()
    }
    sent = {
        f"push_{tag}": {
            "action": "send",
            "title": f"{tag} (push)",
            "description": description,
            **_on_channel(tag),
        }
        for tag, description in _PUSHES.items()
    }
    introduction = (files(__package__) / "reference/socket.md").read_text("utf-8")
    close_codes = "".join(f"- `{code}`: {meaning}\n" for code, meaning in _CLOSE_CODES.items())
    host = {"description": "Where the service runs.", "default": "127.0.0.1:8000"}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Pyramid Solitaire WebSocket",
            "version": "1",
            "description": f"{introduction}\n## Close codes\n\n{close_codes}",
        },
        "defaultContentType": "application/json",
        "servers": {
            name: {"host": "{host}", "protocol": protocol, "variables": {"host": host}}
            | ({"pathname": sub_path} if sub_path else {})
            for name, protocol in (("plain", "ws"), ("tls", "wss"))
        },
        "channels": {
            "socket": {
                "address": f"{BASE_PATH}/ws",
                "messages": {tag: reference("messages", tag) for tag in types},
                "bindings": {"ws": {"method": "GET"}},
            }
        },
        "operations": received | sent,
        "components": {"messages": described, "schemas": schemas.named},
    }


def _on_channel(*tags: str) -> Json:
    return {
        "channel": _CHANNEL,
        "messages": [{"$ref": f"#/channels/socket/messages/{tag}"} for tag in tags],
    }


def _message(kind: Any, schemas: Schemas) -> Json:
    tag = kind.__struct_config__.tag
    id_field = "id" if kind in get_args(messages.FromClient) else "reply_to"
    return {
        "name": tag,
        "title": tag,
        "correlationId": {"location": f"$message.payload#/{id_field}"},
        "payload": schemas.of(kind),
        "examples": [{"payload": {"type": tag, **msgspec.to_builtins(_EXAMPLES[tag])}}],
    }
