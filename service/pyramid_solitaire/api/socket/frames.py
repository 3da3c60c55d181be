"""Reads what a client sends on the socket."""

from typing import get_args

import msgspec

from pyramid_solitaire.api.forms import Choices, read_form, read_object
from pyramid_solitaire.rules import MalformedError, parse_move
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.socket import FromClient, MessageId, MoveMessage

_KINDS: dict[str, type[FromClient]] = {
    kind.__struct_config__.tag: kind for kind in get_args(FromClient)
}
_decode = msgspec.json.Decoder(FromClient).decode


def read_frame(frame: str | bytes, choices: Choices) -> FromClient:
    # Nearly every frame is a well-formed move, which needs none of the forgiving reader's work.
    try:
        message: FromClient = _decode(frame)
        if isinstance(message, MoveMessage) and message.game_id.isalnum():
            message.move = parse_move(message.move)
            return message
    except (msgspec.DecodeError, MalformedError, RecursionError, UnicodeError):
        pass
    fields = read_object(frame)
    tag = fields.pop("type", None)
    kind = _KINDS.get(tag.strip().lower()) if isinstance(tag, str) else None
    if kind is None:
        raise InvalidRequestError(f"it has to be one of {', '.join(_KINDS)}", "type")
    return read_form(kind, fields, choices)


def id_of(frame: str | bytes) -> MessageId:
    """So that even a refused frame gets its `reply_to`, if it has a usable id."""
    try:
        found = read_object(frame).get("id")
    except InvalidRequestError:
        return msgspec.UNSET
    return found if isinstance(found, str | int) and not isinstance(found, bool) else msgspec.UNSET
