"""Holds what the clients were told against what is stored."""

import json
from collections import Counter
from contextlib import suppress
from math import inf

from tests.faults.evidence import expected_views
from tests.faults.history import Broken, Violation
from tests.faults.replay import facts_from, replay_all
from tests.oracle import series
from tests.oracle.ratings import Ratings
from tests.oracle.statistics import statistics

_CLOCKS_APART_S = 0.5  # A worker that has only just started knows the time roughly.


def check(evidence):
    games, violations = replay_all(evidence.rows["games"])
    facts = facts_from(evidence.rows, games, evidence.now)
    of_races = _races, _ratings, _series, _tables, _events, _feeds
    for find in (_moves, _times, *of_races, _watchers, _stats, _boards, _unwritable, _log):
        violations += [Violation(*found) for found in find(evidence, facts)]
    return evidence.history.violations + violations


def _moves(evidence, facts):
    history = evidence.history
    for player_id in history.tokens.keys() - {row["id"] for row in evidence.rows["players"]}:
        yield Broken.LOST, f"player {player_id} is gone"
    for game_id in history.shown.keys() - {row["id"] for row in evidence.rows["games"]}:
        yield Broken.LOST, f"game {game_id} is gone"
    for game in facts.games:
        stored = set(enumerate(game.log))
        if lost := history.acknowledged.get(game.id, set()) - stored:
            yield Broken.LOST, f"{game.id} lacks {sorted(lost)}"
        if unsent := stored - history.sent.get(game.id, set()):
            yield Broken.UNSENT, f"{game.id} holds {sorted(unsent)}"
        if untrue := history.shown.get(game.id, set()) - set(enumerate(game.tables)):
            yield Broken.SNAPSHOT, f"{game.id} at versions {sorted(at for at, _ in untrue)}"


def _times(evidence, facts):
    """One even clock has to put every move between its sending and its acknowledgement."""
    history, least, most = evidence.history, (-inf, None), (inf, None)
    for game in facts.games:
        for version, (move, at) in enumerate(zip(game.log, game.made_at, strict=True)):
            key = game.id, version, move
            if key in history.first_acknowledged_at:
                least = max(least, (at.timestamp() - history.first_acknowledged_at[key], key))
                most = min(most, (at.timestamp() - history.first_sent_at[key], key))
    if (apart_s := least[0] - most[0]) > _CLOCKS_APART_S:
        yield Broken.TIME, f"{least[1]} is timed {apart_s:.3f} s ahead of {most[1]}"


def _races(evidence, facts):
    history, rows = evidence.history, evidence.rows
    finishes = Counter(row["code"] for row in rows["finishes"])
    started = {game.race_code for game in facts.games}
    follow_ups = Counter(race["previous_code"] for race in rows["races"])
    outcomes = _race_outcomes(evidence, facts)
    for race in rows["races"]:
        code = race["code"]
        if finishes[code] != (code in started):
            yield Broken.RACE, f"{code} finished {finishes[code]} times"
        if others := history.results.get(code, set()) - {outcomes.get(code)}:
            yield Broken.RACE, f"{code} was shown as {others}, but is {outcomes.get(code)}"
        if follow_ups[code] > 1 or history.rematches.get(code, set()) - {race["rematch_code"]}:
            yield Broken.RACE, f"{code} has more than one rematch"
    for game in facts.games:
        if game.race_code and not (game.end_reason and game.revealed):
            yield Broken.RACE, f"{game.race_code} has left {game.id} open or secret"
    for seat in history.seats - {
        (seat["race_code"], seat["player_id"]) for seat in rows["entries"]
    }:
        yield Broken.LOST, f"the seat {seat} is gone"


def _ratings(evidence, facts):
    changes = Ratings(facts).changes
    for seat in evidence.rows["entries"]:
        key = seat["race_code"], seat["player_id"]
        if seat["rating_change"] != changes.get(key):
            yield Broken.RATING, f"{key} moved by {seat['rating_change']}, not {changes.get(key)}"


def _series(evidence, facts):
    for rounds in series.all_series(facts):
        shown = evidence.series[rounds[0].code]
        found = shown["race_codes"], shown["finished"], series.standings_in(shown)
        truth = [race.code for race in rounds], series.is_finished(rounds), series.standings(rounds)
        if found != truth:
            yield Broken.SERIES, f"{found}, not {truth}"


def _tables(evidence, facts):
    piles = {(game.race_code, game.player_id): game.piles for game in facts.games}
    for seat, shown in evidence.history.piles_shown.items():
        if shown - piles.get(seat, frozenset()):
            yield Broken.SNAPSHOT, f"the table of {seat}"


def _events(evidence, facts):
    """Each start and finish is told once to each racer, and to a host without a seat."""
    hosts = {row["code"]: row["unseated_host_id"] for row in evidence.rows["races"]}
    caused = Counter(
        (player_id, kind, race.code)
        for race in facts.races
        if race.games
        for player_id in {hosts.get(race.code), *(game.player_id for game in race.games)} - {None}
        for kind in ["race_started"] * race.together + ["race_finished"]
    )
    stored = Counter(
        (row["player_id"], row["type"], row["race_code"])
        for row in evidence.rows["events"]
        if row["type"] in ("race_started", "race_finished")
    )
    for event in (caused - stored) + (stored - caused):
        yield Broken.FEED, f"{event} is stored {stored[event]} times"


def _feeds(evidence, facts):
    stored = {
        (row["player_id"], row["number"]): (row["type"], row["race_code"])
        for row in evidence.rows["events"]
    }
    for player_id, after, last, heard in evidence.history.feeds:
        due = [(at, *stored.get((player_id, at), ())) for at in range(after + 1, last + 1)]
        if heard != due:
            yield Broken.FEED, f"{player_id} heard {heard}, not {due}"


def _watchers(evidence, facts):
    truth = _race_outcomes(evidence, facts) | {
        game.id: (game.version, game.revealed or game.kind == "daily") for game in facts.games
    }
    for key, outcome in evidence.history.last_seen:
        if outcome != truth.get(key):
            yield Broken.WATCHER, f"{key} was left at {outcome}, but is {truth.get(key)}"


def _stats(evidence, facts):
    expected = statistics(facts)
    for player_id, stats in evidence.stats.items():
        for passes, figures in expected[player_id].items():
            if not figures.items() <= stats[passes].items():
                yield Broken.STATS, f"{player_id} has {stats[passes]}, not {figures}"


def _boards(evidence, facts):
    expected = expected_views(facts)
    for board, pages in evidence.boards.items():
        entries = [
            (rank, entry.player_id, entry.value, entry.game and entry.game.id)
            for rank, entry in enumerate(expected.get(board, []), 1)
        ]
        served = [_entry(item) for page in pages for item in page["items"]]
        if served != entries:
            yield Broken.BOARD, f"{board} differs in {sorted(set(served) ^ set(entries))[:4]}"
        for page in pages:
            mine = [_entry(page["my_entry"])] if page["my_entry"] else []
            if page["total"] != len(entries) or mine != entries[-1:]:
                yield Broken.BOARD, f"{board} has a total of {page['total']}, the last being {mine}"


def _unwritable(evidence, facts):
    began = '"store takes no writes"'
    for seen in evidence.history.unwritable:
        for detail in [seen.refusal, *(answer.get("detail", answer) for answer in seen.readiness)]:
            if seen.cause not in detail:
                yield Broken.UNWRITABLE, f"with {seen.cause!r} as the cause, an answer was {detail}"
        if seen.log.count(began) > seen.workers:
            yield Broken.UNWRITABLE, f"{seen.workers} workers logged:\n{seen.log}"
    if evidence.history.unwritable and began not in evidence.log:
        yield Broken.UNWRITABLE, "nothing was logged"


def _log(evidence, facts):
    for line in evidence.log.splitlines():
        if line.startswith("Traceback"):
            yield Broken.CRASH, line
        with suppress(json.JSONDecodeError):
            event = json.loads(line)
            ours = event["event"] == "worker died" and event["pid"] in evidence.workers_killed
            if event["level"] in ("error", "critical") and not ours:
                yield Broken.CRASH, f"{event['event']}\n{event.get('exception', event)}"


def _race_outcomes(evidence, facts):
    changes = {
        (s["race_code"], s["player_id"]): s["rating_change"] for s in evidence.rows["entries"]
    }

    def result(rank, game):
        change = changes.get((game.race_code, game.player_id))
        return game.player_id, rank, game.cleared, game.moves, game.elapsed_ms, change, game.id

    return {
        race.code: ("finished", tuple(result(*placed) for placed in enumerate(race.standings, 1)))
        for race in facts.races
        if race.standings
    }


def _entry(item):
    return item["rank"], item["player"]["id"], item["value"], item["game_id"]
