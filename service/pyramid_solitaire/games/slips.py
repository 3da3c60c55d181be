"""A player's own recent faults, as positions to practise. Reads games, and changes nothing."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.computer.analysis import Decision
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.move_log import net_entries, net_moves
from pyramid_solitaire.games.reviews import Reviews, reason_view
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.rules import RANK
from pyramid_solitaire.wire.cursors import Place, older_than, write_cursor
from pyramid_solitaire.wire.errors import NotRevealedError

_GAMES_PER_REQUEST = 3
_SLIPS_PER_GAME = 3

_ENDED = (
    select(games)
    .where(
        *matches(games.c.player_id),
        games.c.finished_at.is_not(None),
        games.c.moves > 0,
        tuple_(games.c.started_at, games.c.id) <= tuple_(bindparam("at"), bindparam("id")),
    )
    .order_by(games.c.started_at.desc(), games.c.id.desc())
    .limit(_GAMES_PER_REQUEST + 1)
)
_ENDED_IN_MODE = _ENDED.where(*matches(games.c.passes))


@dataclass
class Slips:
    store: GameStore
    reviews: Reviews

    async def page(self, player_id: str, query: wire.SlipQuery) -> wire.SlipPage:
        """A cursor names the next game to read, and as its score how many of its slips to skip."""
        start = older_than("slips", query.cursor)
        found = await self.store.read_all(
            _ENDED_IN_MODE if query.passes else _ENDED,
            player_id=player_id,
            at=start.at,
            id=start.id,
            **({"passes": query.passes} if query.passes else {}),
        )
        items: list[wire.Slip] = []
        for number, game in enumerate(found):
            if number == _GAMES_PER_REQUEST or len(items) == query.limit:
                return wire.SlipPage(items, _cursor(game, 0))
            for skipped, fault in enumerate(await self._faults(game)):
                if game.id == start.id and skipped < start.score:
                    continue
                if len(items) == query.limit:
                    return wire.SlipPage(items, _cursor(game, skipped))
                items.append(_slip_view(game, fault))
        return wire.SlipPage(items, None)

    async def _faults(self, game: Game) -> list[Decision]:
        try:
            faults = (await self.reviews.analyse(game)).faults
        except NotRevealedError:
            return []
        if game.assisted:
            # An `opening` is played at the instant of the deal, and may be anyone's moves.
            log = net_entries(game.log)
            faults = [fault for fault in faults if log[fault.at][1]]
        return faults[:_SLIPS_PER_GAME]


def _cursor(game: Game, skipped: int) -> str:
    return write_cursor("slips", Place(skipped, game.started_at, game.id))


def _slip_view(game: Game, fault: Decision) -> wire.Slip:
    assert game.finished_at
    position = game.initial_position.play_all(net_moves(game.log)[: fault.at])
    view = View.of(position)
    ranks = [RANK[card] for card in view.stock]
    return wire.Slip(
        game_id=game.id,
        index=fault.at,
        finished_at=wire.timestamp(game.finished_at),
        passes=game.passes,
        pass_number=view.pass_number,
        pyramid=position.pyramid,
        waste=view.waste,
        stock_ranks=sorted(ranks) if view.first_pass else ranks,
        move=fault.move,
        best_move=fault.best_move,
        choices=[
            wire.SlipChoice(
                choice.move, choice.chance, choice.comparison, reason_view(choice.reason)
            )
            for choice in sorted(fault.choices)
        ],
    )
