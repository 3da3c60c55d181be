"""Who may see the other racers' tables, and how much of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.move_log import cards_drawn
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.races.model.playback import play_back
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.rules import PLACES
from pyramid_solitaire.wire.errors import ForbiddenError, NotRevealedError, RefusalError

_FACE_DOWN = (None,) * PLACES


def tables_error(race: Race, viewer_id: str | None) -> RefusalError | None:
    if race.settings.open_tables:
        return None
    entry = race.entry(viewer_id)
    if entry is None or race.start != "together":
        return ForbiddenError(
            "Without `open_tables`, only a `together` race's racers see its tables"
        )
    if not (entry.progress and entry.progress.end_reason):
        return NotRevealedError("You can see the other tables once your own game has ended")
    return None


def cards_shown(race: Race, games: Mapping[str, Game], viewer_id: str | None) -> int:
    """How many of the stock's cards the viewer may see on other tables."""
    if race.settings.open_tables:
        return len(race.deal.deck) - PLACES
    own = games.get(viewer_id or "")
    return cards_drawn(own.log) if own else 0


def tables_view(
    race: Race, games: Mapping[str, Game], shown: int, now: datetime
) -> list[wire.Table]:
    """For a viewer who may see them. `games` are by player, and may lack the newest."""
    playback = play_back(race, now)
    race, games = playback.race, {**games, **playback.games}
    stock_size = len(race.deal.deck) - PLACES
    dealt = race.starts_at is not None and now >= race.starts_at
    tables = []
    for entry in race.entries:
        game = games.get(entry.player_id)
        if not (game and dealt):
            tables.append(wire.Table(entry.player_id, _FACE_DOWN, (), stock_size, 1))
            continue
        position, seen = game.position, game.deck[PLACES : PLACES + shown]
        waste = tuple([card if card in seen else None for card in position.waste])
        stock = len(position.talon) - position.drawn
        tables.append(
            wire.Table(entry.player_id, position.pyramid, waste, stock, position.pass_number)
        )
    return tables


async def newer_games(store: GameStore, race: Race, known: Mapping[str, Game]) -> dict[str, Game]:
    """By player: the race's games that have changed since those that are known."""
    stamps = {entry.progress.game_id: -1 for entry in race.entries if entry.progress}
    stamps |= {game.id: game.stamp for game in known.values()}
    return {game.player_id: game for game in await store.read_newer(stamps)} if stamps else {}


@dataclass
class TableReader:
    races: RaceStore
    games: GameStore
    clock: Clock

    async def read(self, code: str, viewer_id: str | None) -> wire.Tables:
        race = await self.races.read(code)
        if error := tables_error(race, viewer_id):
            raise error
        games = await newer_games(self.games, race, {})
        shown = cards_shown(race, games, viewer_id)
        return wire.Tables(tables_view(race, games, shown, self.clock()))
