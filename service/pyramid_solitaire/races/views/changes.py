"""What differs between two lists of a race's racers."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.wire.race_changes import RacerChange

_SENT = [name for name in RacerChange.__struct_fields__ if name != "at"]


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
        fields = {
            name: new for name in _SENT if (new := getattr(racer, name)) != getattr(old, name)
        }
        if replace(old, **fields) != racer:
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
