"""Parses the frames that a client sends."""

from typing import get_args

import msgspec

from pyramid_solitaire.api.forms import Choices, read_form, read_object
from pyramid_solitaire.rules import MalformedError, parse_move
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.socket import FromClient, MessageId, MoveMessage

_MESSAGE_TYPES: dict[str, type[FromClient]] = {
    message_type.__struct_config__.tag: message_type for message_type in get_args(FromClient)
}
_decode = msgspec.json.Decoder(FromClient).decode


def read_frame(frame: str | bytes, choices: Choices) -> FromClient:
    # Nearly every frame is a well-formed move, which needs no lenient parsing.
    try:
        message: FromClient = _decode(frame)
        if isinstance(message, MoveMessage) and message.game_id.isalnum():
            message.move = parse_move(message.move)
            return message
    except (msgspec.DecodeError, MalformedError, RecursionError, UnicodeError):
        pass
    fields = read_object(frame)
    tag = fields.pop("type", None)
    message_type = _MESSAGE_TYPES.get(tag.strip().lower()) if isinstance(tag, str) else None
    if message_type is None:
        raise InvalidRequestError(f"it has to be one of {', '.join(_MESSAGE_TYPES)}", "type")
    return read_form(message_type, fields, choices)


def id_of(frame: str | bytes) -> MessageId:
    """Finds the id in a frame that may be invalid, so that the error reply gets a `reply_to`."""
    try:
        found = read_object(frame).get("id")
    except InvalidRequestError:
        return msgspec.UNSET
    return found if isinstance(found, str | int) and not isinstance(found, bool) else msgspec.UNSET
