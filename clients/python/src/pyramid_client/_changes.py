"""Applies the socket's `race_changes` to a race."""

from msgspec.structs import replace

from pyramid_client.models import Race, RaceChangesMessage, Racer


def apply_changes(race: Race, changes: RaceChangesMessage) -> Race:
    racers = [*race.players, *(changes.joined or ())]
    for change in changes.changed or ():
        known = {name: change[name] for name in change.keys() & Racer.__struct_fields__}
        racers[change["at"]] = replace(racers[change["at"]], **known)
    ordered = racers if changes.order is None else [racers[index] for index in changes.order]
    players = [replace(racer, rank=racer.rank and place) for place, racer in enumerate(ordered, 1)]
    me = next((racer for racer in players if race.me and racer.id == race.me.id), None)
    return replace(
        race,
        version=changes.version,
        server_time=changes.server_time,
        idle_ends_at=changes.idle_ends_at or race.idle_ends_at,
        players=players,
        me=me,
    )
