"""What a race needs before it opens: its cards, and the recordings that play them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.computer.rivals import levels_around, names_of
from pyramid_solitaire.games.deals.computer_opponent import ComputerOpponent
from pyramid_solitaire.games.deals.stock import GradedSeed
from pyramid_solitaire.games.deals.supply import DealSupply
from pyramid_solitaire.games.deals.verdicts import Verdicts
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.queries import usual_move_ms
from pyramid_solitaire.games.replays import require_revealed
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.voiding import is_voided
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.store import visible_name
from pyramid_solitaire.races.opening import Deal
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.recording import Recording
from pyramid_solitaire.rules import Passes, Position, Seed, Verdict, shuffle
from pyramid_solitaire.wire.errors import InvalidRequestError, NotFoundError


@dataclass
class RaceDealer:
    database: Database
    games: GameStore
    supply: DealSupply
    verdicts: Verdicts
    house: ComputerOpponent
    ids: RandomIds

    async def for_form(self, form: wire.NewRace, host_id: str) -> Deal:
        if form.ghosts:
            deal = await self._of_ghosts(form)
        else:
            deal = await self._cards(form.passes, form.seed, form.difficulty, host_id)
        return await self._with_rivals(deal, form.rivals, host_id)

    async def for_quick_race(self, passes: Passes, player_id: str) -> Deal:
        """With two rivals of about the player's strength, in case nobody comes."""
        deal = await self._cards(passes, None, None, player_id)
        levels = levels_around(await usual_move_ms(self.database, player_id))
        return deal._replace(reserves=await self._perform(deal, levels, player_id))

    async def for_round_after(self, previous: Race, opener_id: str) -> Deal:
        terms = previous.terms
        if previous.format.gathering and not terms.rivals:
            return await self.for_quick_race(previous.passes, opener_id)
        deal = await self._cards(previous.passes, None, terms.asked_difficulty, opener_id)
        return await self._with_rivals(deal, terms.rivals, opener_id)

    async def for_change(self, race: Race, form: wire.RaceChange) -> Deal | None:
        """None if the cards and the rivals stay as they are."""
        typed, asked = None if race.secret else race.seed, race.terms.asked_difficulty
        seed = typed if form.seed is None else Seed(form.seed) or None
        difficulty = asked if form.difficulty is None else form.difficulty or None
        passes = form.passes or race.passes
        rivals = race.terms.rivals if form.rivals is None else tuple(form.rivals)
        if (seed, passes) == (typed, race.passes) and (seed or difficulty == asked):
            if rivals == race.terms.rivals:
                return None
            deal = Deal(race.seed, race.verdict, race.secret, passes, race.difficulty, race.ghosts)
        elif race.ghosts:
            field = "seed" if passes == race.passes else "passes"
            raise InvalidRequestError("the ghosts played this deal; remove them first", field)
        else:
            deal = await self._cards(passes, seed, difficulty, race.host_id)
        return await self._with_rivals(deal, rivals, race.host_id)

    async def put_back(self, deal: Deal) -> None:
        """For a secret deal that another worker's race has made needless."""
        assert deal.difficulty
        await self.supply.put_back(deal.passes, GradedSeed(deal.seed, deal.difficulty))

    async def _cards(self, passes: Passes, typed: Seed | None, asked: str | None, by: str) -> Deal:
        if typed:
            return Deal(typed, await self.verdicts.of(typed, passes), secret=False, passes=passes)
        seed, difficulty = await self.supply.take(
            passes, secret=True, requester=by, difficulty=asked
        )
        return Deal(seed, Verdict.WINNABLE, secret=True, passes=passes, difficulty=difficulty)

    async def _with_rivals(self, deal: Deal, levels: Sequence[int], requester: str) -> Deal:
        return deal._replace(
            recordings=deal.recordings + await self._perform(deal, levels, requester)
        )

    async def _perform(self, deal: Deal, levels: Sequence[int], by: str) -> tuple[Recording, ...]:
        start, rivals = Position.deal(shuffle(deal.seed), deal.passes), []
        for level, name in zip(levels, names_of(levels), strict=True):
            timed = await self.house.play(start.deck, start.passes, level, self.ids.id(), by)
            rivals.append(Recording.of_house(self.ids.id(), name, level, start, timed))
        return tuple(rivals)

    async def _of_ghosts(self, form: wire.NewRace) -> Deal:
        found = [await self._ghost(game_id) for game_id in dict.fromkeys(form.ghosts)]
        first = found[0][0]
        if any((game.seed, game.passes) != (first.seed, first.passes) for game, _ in found):
            raise InvalidRequestError("they have to be on one seed and pass mode", "ghosts")
        if form.seed not in (None, first.seed):
            raise InvalidRequestError("the ghosts played another seed; leave it out", "seed")
        if form.passes not in (wire.NewRace().passes, first.passes):
            raise InvalidRequestError("the ghosts played another mode; leave it out", "passes")
        deal = await self._cards(first.passes, first.seed, None, "")
        ghosts = tuple(Recording.of_game(self.ids.id(), name, game) for game, name in found)
        return deal._replace(recordings=ghosts, difficulty=first.difficulty)

    async def _ghost(self, game_id: str) -> tuple[Game, str]:
        game = await self.games.find(game_id)
        name = game and await visible_name(self.database, game.player_id)
        if not (game and name):
            raise NotFoundError("There is no player's game with this id to race against")
        require_revealed(game)
        if game.assisted:
            raise InvalidRequestError("a game with an undo or a hint cannot be raced", "ghosts")
        if game.offline:
            raise InvalidRequestError("a game that was played offline cannot be raced", "ghosts")
        if await is_voided(self.database, game.id):
            raise InvalidRequestError("a game that the operator voided cannot be raced", "ghosts")
        if not game.seed:
            raise InvalidRequestError("a game on a given deck has no seed to race on", "ghosts")
        return game, name
