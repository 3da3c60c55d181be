"""Shows a player's clubs, and a club's members, races and bars."""

import argparse
from collections.abc import Sequence

from pyramid_client import Club, Member, Race
from pyramid_client.terminal.names import unique_names
from pyramid_client.terminal.session import MAX_PAGE_SIZE, Session
from pyramid_client.terminal.text import format_table, pluralize, print_lines

SCORING_HOSTS = {"members": "any member", "admins": "the owner or an admin", "owner": "the owner"}
_OVERVIEW_ROWS = 10
_MAX_RACES = 50


def clubs(session: Session, _: argparse.Namespace) -> None:
    if not session.clubs:
        print_lines("You are in no club.")
        print_lines(f"Join one:    {session.command('club', 'join', 'LINK')}")
        print_lines(f"Create one: {session.command('club', 'create', 'NAME')}")
        return
    names = unique_names(session.clubs)
    rows = ([names[club.id], club.role, club.member_count, club.id] for club in session.clubs)
    print_lines(*format_table(["Club", "Your role", ">Members", "Id"], rows))


def overview(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    first_page = session.client.club_members.page(club, limit=_OVERVIEW_ROWS)
    _print_members(session, club, first_page.items)
    if first_page.next:
        print_lines(f"All of them: {session.command('club', 'members', club.id)}")
    print_lines("")
    if _print_races(session, club, _OVERVIEW_ROWS):
        print_lines(f"More races: {session.command('club', 'races', club.id)}")
    print_lines(describe_scoring(club))
    print_lines(f"This week's points: {session.command('board', '--club', club.id)}")


def members(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    _print_members(session, club, list(session.client.club_members.all(club, limit=MAX_PAGE_SIZE)))


def races(session: Session, args: argparse.Namespace) -> None:
    if _print_races(session, session.club(args.club), _MAX_RACES):
        print_lines(f"Only the first {_MAX_RACES} are shown.")


def bars(session: Session, args: argparse.Namespace) -> None:
    club = session.club(args.club)
    if not (names := unique_names(session.client.club_bars.all(club, limit=MAX_PAGE_SIZE))):
        print_lines(f"Nobody is barred from {club.name}.")
        return
    print_lines(*format_table(["Player", "Id"], ([name, id] for id, name in names.items())), "")
    print_lines(f"To let one back in: {session.command('club', 'unbar', club.id, 'PLAYER')}")


def how_to_race(session: Session, club: Club) -> str:
    return f"Open a race: {session.command('race', '--club', club.id)}"


def describe_scoring(club: Club) -> str:
    hosts = SCORING_HOSTS.get(club.scoring_hosts, club.scoring_hosts)
    return f"Races give points if {hosts} opens them."


def _print_members(session: Session, club: Club, members: Sequence[Member]) -> None:
    names = unique_names(member.player for member in members)
    rows = (
        [
            "*" * (member.player == session.player),
            names[member.player.id] + " (bot)" * member.player.bot,
            member.role,
            member.joined_at.date(),
            member.player.id,
        ]
        for member in members
    )
    print_lines(f"{club.name}, {pluralize(club.member_count, 'member')}", "")
    print_lines(*format_table(["", "Member", "Role", "Joined", "Id"], rows))
    if club.member_count == 1:
        print_lines("", f"Invite others: {session.command('club', 'invite', club.id)}")


def _print_races(session: Session, club: Club, limit: int) -> bool:
    """Returns whether the club has more races than were printed."""
    page = session.client.club_races.page(club, limit=limit)
    if page.items:
        names = unique_names(racer for race in page.items for racer in race.players)
        rows = (_race_row(race, names) for race in page.items)
        headings = ["Race", "Status", "Passes", ">Racers", "Opened", "Points", "Winner", "Title"]
        print_lines(*format_table(headings, rows), "")
    else:
        print_lines("The club has had no race yet.")
    if open_race := next((race for race in page.items if not race.over), None):
        print_lines(f"Join or watch: {session.command('race', open_race.code)}")
    else:
        print_lines(how_to_race(session, club))
    return page.next is not None


def _race_row(race: Race, names: dict[str, str]) -> list[object]:
    opened, winner = race.created_at.date(), names.get(race.winner_id or "")
    points = "yes" if race.gives_club_points else "no"
    return [
        race.code,
        race.status,
        race.passes,
        len(race.players),
        opened,
        points,
        winner,
        race.title,
    ]
