"""Shows a player's clubs, and a club's members, races and bars."""

import argparse
from collections.abc import Sequence

from pyramid_client import Club, Member, Race
from pyramid_client.terminal.naming import labels
from pyramid_client.terminal.text import columns, counted, say
from pyramid_client.terminal.visit import LARGEST_PAGE, Visit

_IN_OVERVIEW = 10
_MOST_RACES = 50


def clubs(visit: Visit, _: argparse.Namespace) -> None:
    if not visit.clubs:
        say("You are in no club.")
        say(f"Join one:  {visit.command('club', 'join', 'LINK')}")
        say(f"Found one: {visit.command('club', 'create', 'NAME')}")
        return
    names = labels(visit.clubs)
    rows = ([names[club.id], club.role, club.member_count, club.id] for club in visit.clubs)
    say(*columns(["Club", "Your role", ">Members", "Id"], rows))


def overview(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    first = visit.client.club_members.page(club, limit=_IN_OVERVIEW)
    _say_members(visit, club, first.items)
    if first.next:
        say(f"All of them: {visit.command('club', 'members', club.id)}")
    say("")
    if _say_races(visit, club, _IN_OVERVIEW):
        say(f"More races: {visit.command('club', 'races', club.id)}")
    say(f"This week's points: {visit.command('board', '--club', club.id)}")


def members(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    _say_members(visit, club, list(visit.client.club_members.all(club, limit=LARGEST_PAGE)))


def races(visit: Visit, given: argparse.Namespace) -> None:
    if _say_races(visit, visit.club(given.club), _MOST_RACES):
        say(f"Only the first {_MOST_RACES} are shown.")


def bars(visit: Visit, given: argparse.Namespace) -> None:
    club = visit.club(given.club)
    if not (names := labels(visit.client.club_bars.all(club, limit=LARGEST_PAGE))):
        say(f"Nobody is barred from {club.name}.")
        return
    say(*columns(["Player", "Id"], ([name, id] for id, name in names.items())), "")
    say(f"To let one back in: {visit.command('club', 'unbar', club.id, 'PLAYER')}")


def how_to_race(visit: Visit, club: Club) -> str:
    return f"Open a race: {visit.command('race', '--club', club.id)}"


def _say_members(visit: Visit, club: Club, listed: Sequence[Member]) -> None:
    names = labels(one.player for one in listed)
    rows = (
        [
            "*" * (one.player == visit.player),
            names[one.player.id] + " (bot)" * one.player.bot,
            one.role,
            one.joined_at.date(),
            one.player.id,
        ]
        for one in listed
    )
    say(f"{club.name}, {counted(club.member_count, 'member')}", "")
    say(*columns(["", "Member", "Role", "Joined", "Id"], rows))
    if club.member_count == 1:
        say("", f"Invite others: {visit.command('club', 'invite', club.id)}")


def _say_races(visit: Visit, club: Club, most: int) -> bool:
    """Whether there are more."""
    page = visit.client.club_races.page(club, limit=most)
    if page.items:
        names = labels(racer for race in page.items for racer in race.players)
        rows = (_race_row(race, names) for race in page.items)
        say(
            *columns(["Race", "Status", "Passes", ">Racers", "Opened", "Winner", "Title"], rows), ""
        )
    else:
        say("The club has had no race yet.")
    if waiting := next((race for race in page.items if not race.over), None):
        say(f"Join or watch: {visit.command('race', waiting.code)}")
    else:
        say(how_to_race(visit, club))
    return page.next is not None


def _race_row(race: Race, names: dict[str, str]) -> list[object]:
    opened, winner = race.created_at.date(), names.get(race.winner_id or "")
    return [race.code, race.status, race.passes, len(race.players), opened, winner, race.title]
