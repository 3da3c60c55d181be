"""The cursor's and the frame's parsers: any input is read, or refused as `invalid_request`."""

import json
from base64 import urlsafe_b64encode
from datetime import UTC

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_solitaire.api.catalogue import CATALOGUE
from pyramid_solitaire.api.socket import frames as socket_frames
from pyramid_solitaire.api.socket.frames import id_of
from pyramid_solitaire.rules import parse_move
from pyramid_solitaire.wire.cursors import Place, read_cursor, write_cursor
from pyramid_solitaire.wire.errors import InvalidRequestError
from tests.contract.documents import validate_message
from tests.contract.frames import frames, messages

places = st.builds(
    Place,
    st.integers(-(2**63), 2**63 - 1),
    st.datetimes(timezones=st.just(UTC)),
    st.from_regex(r"[A-Za-z0-9]{1,32}", fullmatch=True),
)
cursors = places.map(lambda place: write_cursor("games", place))


def encoded(packed):
    return urlsafe_b64encode(packed).decode().rstrip("=")


forged_places = st.tuples(
    st.integers(-(2**63), 2**64 - 1) | st.floats(),
    st.datetimes(timezones=st.none() | st.timezones()).map(lambda at: at.isoformat())
    | st.sampled_from(["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"])
    | st.builds(msgspec.msgpack.Ext, st.just(-1), st.binary(min_size=12, max_size=12)),
    st.just("a") | st.text(),
)
any_cursors = st.one_of(
    st.text(),
    st.binary().map(encoded),
    forged_places.map(lambda place: encoded(msgspec.msgpack.encode(("games", place)))),
    st.builds(
        lambda cursor, at, typo: cursor[:at] + typo + cursor[at + 1 :],
        cursors,
        st.integers(0, 60),
        st.text(max_size=2),
    ),
    st.integers(1, 8000).map(lambda depth: encoded(b"\x92\xa5games" + b"\x94\x00" * depth)),
)


@given(places)
def test_a_cursor_gives_its_place_back_but_only_to_its_own_list(place):
    assert read_cursor("games", write_cursor("games", place)) == place
    with pytest.raises(InvalidRequestError):
        read_cursor("races", write_cursor("games", place))


def read_frame(frame):
    return socket_frames.read_frame(frame, CATALOGUE.choices())


def outcome(read, *given):
    try:
        return read(*given)
    except InvalidRequestError as refusal:
        return refusal


@settings(max_examples=400)
@given(any_cursors)
def test_any_cursor_is_refused_by_name_or_is_a_place_that_postgres_can_take(cursor):
    place = outcome(read_cursor, "games", cursor)
    if isinstance(place, InvalidRequestError):
        assert place.field == "cursor"
    else:
        assert -(2**63) <= place.score < 2**63
        assert place.at.tzinfo is UTC
        assert place.id.isascii()
        assert place.id.isalnum()


@settings(max_examples=400)
@given(frames)
def test_any_frame_is_refused_in_words_or_is_a_message_of_the_document(frame):
    message = outcome(read_frame, frame)
    if isinstance(message, InvalidRequestError):
        assert str(message).encode()
        assert id_of(frame) is msgspec.UNSET or type(id_of(frame)) in (str, int)
    else:
        validate_message(json.loads(msgspec.json.encode(message)))
        assert read_frame(msgspec.json.encode(message)) == message


@given(messages)
def test_a_message_reads_the_same_however_it_is_written(message):
    plain = json.dumps(message)
    read = read_frame(plain)
    assert read.__struct_config__.tag == message["type"]
    assert read.id == id_of(plain) == message.get("id", msgspec.UNSET)
    if "move" in message:
        assert (read.move, read.version) == (parse_move(message["move"]), message["version"])
    loud = {"id": None} | message | {"type": message["type"].upper()}
    for written in (plain.encode(), f"\ufeff{plain}\r\n", json.dumps(loud, indent=1)):
        assert read_frame(written) == read
