"""`stats` and `profile`: your own record, and what anyone may know of a player's."""

import argparse
from collections.abc import Callable

from pyramid_client import HeadToHead, ModeStats
from pyramid_client.terminal.commands.boards import title_of, value_of
from pyramid_client.terminal.commands.parsing import CLUB_HELP, PLAYER_HELP, Commands, Words
from pyramid_client.terminal.commands.saving import add_csv, save
from pyramid_client.terminal.text import columns, counted, duration, pass_mode, say
from pyramid_client.terminal.visit import Visit

_MODES = ("1", "3", "unlimited")
_FIGURES: dict[str, Callable[[ModeStats], object]] = {
    "Played": lambda mode: mode.played,
    "Won": lambda mode: mode.won,
    "Lost": lambda mode: mode.lost,
    "Open": lambda mode: mode.playing,
    "Win rate": lambda mode: f"{mode.win_rate:.0%}" if mode.won or mode.lost else None,
    "Streak": lambda mode: mode.streak,
    "Best streak": lambda mode: mode.best_streak,
    "Best time": lambda mode: duration(mode.best_time_ms),
    "Fewest moves": lambda mode: mode.fewest_moves,
    "Daily streak": lambda mode: mode.daily_streak,
    "Races": lambda mode: mode.races_played,
    "Races won": lambda mode: mode.races_won,
    "Rating": lambda mode: mode.rating and f"{mode.rating}{'?' * mode.provisional}",
}


def add_to(commands: Commands) -> None:
    add_csv(commands.add("stats", _stats, "show your statistics"), "all your games")
    add = commands.add("profile", _profile, "show a player's ratings and places").add_argument
    add("player", nargs="*", action=Words, help=f"{PLAYER_HELP} (default: you)")
    add("--club", help=f"where to look for the name: {CLUB_HELP}")


def _stats(visit: Visit, given: argparse.Namespace) -> None:
    if given.csv is not None:
        visit.me()
        save(visit.client.games.csv(), given.csv)
        return
    stats = visit.client.me.stats() if visit.player else None
    modes = [stats[passes] for passes in _MODES] if stats else []
    if not any(mode.played or mode.playing or mode.races_played for mode in modes):
        say(f"You have played no game yet. Deal one: {visit.command()}")
        return
    rows = [
        [name, *("-" if (value := figure(mode)) is None else value for mode in modes)]
        for name, figure in _FIGURES.items()
    ]
    say(visit.me().name, "", *columns(["", *(f">{pass_mode(one)}" for one in _MODES)], rows))
    if any(mode.rating and mode.provisional for mode in modes):
        say("", "A rating with ? is provisional.")


def _profile(visit: Visit, given: argparse.Namespace) -> None:
    club = None if given.club is None else visit.club(given.club)
    profile = visit.client.profiles.get(visit.player_id(given.player or "me", club))
    player = profile.player
    say(player.name + " (bot)" * player.bot)
    say(f"Id {player.id}, playing since {profile.created_at.date()}", "")
    rows: list[list[object]] = []
    for passes in _MODES:
        mode = profile.modes[passes]
        rows += (
            [passes, title_of(entry.board), value_of(entry.board, entry), entry.rank]
            for entry in mode.entries
        )
        if mode.rating is not None and all(entry.board != "rating" for entry in mode.entries):
            rows.append([passes, title_of("rating"), mode.rating, "-"])
    if rows:
        say(*columns(["Passes", "Board", ">Result", ">Rank"], rows))
    elif player == visit.player:
        say(f"You are on no board yet. Win a ranked game: {visit.command('ranked')}")
    else:
        say("They are on no board yet.")
    if profile.head_to_head:
        say("", _against(visit, profile.head_to_head))


def _against(visit: Visit, record: HeadToHead) -> str:
    if not record.races_played:
        return f"You have not raced them. Open a race and send its link: {visit.command('race')}"
    return (
        f"In {counted(record.races_played, 'race')} together, you were ahead in "
        f"{record.ahead_count} and behind in {record.behind_count}."
    )
