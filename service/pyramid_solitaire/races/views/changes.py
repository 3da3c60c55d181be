"""What differs between two lists of a race's racers."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import astuple

from pyramid_solitaire import wire
from pyramid_solitaire.wire.race_changes import RacerChange

_SENT = set(RacerChange.__struct_fields__)


def changes_between(
    before: Sequence[wire.Racer], after: Sequence[wire.Racer]
) -> dict[str, Any] | None:
    """The lists of a `RaceChangesMessage`, or None if that message cannot express the change."""
    places = {racer.id: at for at, racer in enumerate(before)}
    joined = [racer for racer in after if racer.id not in places]
    changed = []
    for racer in after:
        at = places.get(racer.id)
        if at is None or racer == (old := before[at]):
            continue
        pairs = zip(wire.Racer.__struct_fields__, astuple(old), astuple(racer), strict=True)
        fields = {name: new for name, was, new in pairs if was != new}
        if not fields.keys() <= _SENT:
            return None
        if old.rank and racer.rank:  # The order says it.
            fields.pop("rank", None)
        if fields:
            changed.append(RacerChange(at=at, **fields))
    places |= {racer.id: at for at, racer in enumerate(joined, len(before))}
    order = [places[racer.id] for racer in after]
    lists = {
        "joined": joined,
        "changed": changed,
        "order": order if order != list(range(len(places))) else None,
    }
    # With nobody left there is no order to send.
    return {name: items for name, items in lists.items() if items} if after or not before else None
