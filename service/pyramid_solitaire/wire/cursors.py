"""Keyset pagination. A cursor is the sort key of a page's last item, so new items shift no page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

import msgspec

from pyramid_solitaire.wire.errors import InvalidRequestError


class Place(NamedTuple):
    """An item's sort key. Lists that are sorted only by time leave `score` at 0."""

    score: Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    id: Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9]{1,32}\Z")]


_NEWEST = Place(0, datetime(9999, 1, 1, tzinfo=UTC), "")
_decoder = msgspec.msgpack.Decoder(tuple[str, Place])


def write_cursor(listing: str, place: Place) -> str:
    return urlsafe_b64encode(msgspec.msgpack.encode((listing, place))).decode().rstrip("=")


def read_cursor(listing: str, cursor: str) -> Place:
    try:
        cursor_listing, place = _decoder.decode(urlsafe_b64decode(cursor + "=="))
        if cursor_listing == listing:
            return place._replace(at=place.at.astimezone(UTC))
    except (ValueError, OverflowError, msgspec.DecodeError):
        pass
    raise InvalidRequestError("this is not the `next` of an earlier page of this list", "cursor")


def older_than(listing: str, cursor: str | None) -> Place:
    """The sort key after which a newest-first list continues."""
    return read_cursor(listing, cursor) if cursor else _NEWEST


def next_cursor(listing: str, places: list[Place], limit: int) -> str | None:
    """`places` come from a query for `limit + 1` items. An extra item means that more follow."""
    return write_cursor(listing, places[limit - 1]) if len(places) > limit else None
