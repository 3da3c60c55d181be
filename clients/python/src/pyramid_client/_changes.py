"""Turns the socket's `race_changes` back into whole races."""

import datetime as dt
from typing import Any

from msgspec.structs import replace

from pyramid_client.models import Model, Race, Racer


class RaceChanges(Model, frozen=True):
    race_code: str
    version: int
    server_time: dt.datetime
    changed: tuple[dict[str, Any], ...] = ()
    joined: tuple[Racer, ...] = ()
    order: tuple[int, ...] | None = None

    def applied_to(self, race: Race) -> Race:
        everyone = [*race.players, *self.joined]
        for change in self.changed:
            known = {name: change[name] for name in change.keys() & Racer.__struct_fields__}
            everyone[change["at"]] = replace(everyone[change["at"]], **known)
        ordered = everyone if self.order is None else [everyone[at] for at in self.order]
        players = [
            replace(racer, rank=racer.rank and place) for place, racer in enumerate(ordered, 1)
        ]
        me = next((racer for racer in players if race.me and racer.id == race.me.id), None)
        return replace(
            race, version=self.version, server_time=self.server_time, players=players, me=me
        )
