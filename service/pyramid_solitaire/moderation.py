"""What an operator does to players and boards."""

from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.leaderboards.board import Boards
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.players.roster import find_players
from pyramid_solitaire.profiles.changes import Profiles
from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.names import parse_name


@dataclass
class Operator:
    """Needs Postgres alone: running workers and cached ranks catch up from there."""

    database: Database
    catalogue: Catalogue = CATALOGUE

    async def hide(self, player_id: str) -> wire.Player:
        return await Profiles(self.database).change(player_id, hidden=True)

    async def unhide(self, player_id: str) -> wire.Player:
        return await Profiles(self.database).change(player_id, hidden=False)

    async def mark_bot(self, player_id: str) -> wire.Player:
        return await Profiles(self.database).change(player_id, bot=True)

    async def rename(self, player_id: str, name: str) -> wire.Player:
        try:
            return await Profiles(self.database).change(player_id, name=parse_name(name))
        except MalformedError as error:
            raise InvalidRequestError(str(error), "name") from None

    async def find(self, name: str) -> list[wire.Player]:
        return await find_players(self.database, name)

    async def rebuild_leaderboards(self) -> int:
        scoring = Scoring(Boards(self.catalogue.boards), Kinds(self.catalogue.kinds))
        return await scoring.rebuild(self.database)
