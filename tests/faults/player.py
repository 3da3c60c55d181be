"""A player who plays games through, by socket and by REST, whatever happens to the service."""

import asyncio
from contextlib import asynccontextmanager

from pyramid_solitaire.rules import DRAW, RECYCLE, UNDO, Passes, Position
from pyramid_solitaire.solver import solve
from tests.faults.reconnecting_socket import ReconnectingSocket
from tests.faults.rest import Rest, is_problem
from tests.faults.world import RETRY_S, DerailedError

_SOLVER_BUDGET = 20_000  # The clients share one event loop, which must not stand still.
_EXPECTED = {"unavailable", "stale_version", "game_over", "not_started"}


@asynccontextmanager
async def visit(world, random):
    """A newcomer or someone who has been before, with a socket to move on and one to watch on."""
    idle = world.idle_players
    async with Rest(world) as rest:
        if idle and random.random() < 0.8:
            player_id = idle.pop(random.randrange(len(idle)))
        else:
            signed_up = await rest.post("/players", bot=random.random() < 0.2)
            player_id = signed_up["player"]["id"]
            world.history.tokens[player_id] = signed_up["token"]
        token = rest.token = world.history.tokens[player_id]
        async with (
            ReconnectingSocket(world, token) as socket,
            ReconnectingSocket(world, token) as other_tab,
        ):
            yield Player(world, random, player_id, rest, socket, other_tab)
    idle.append(player_id)


def write_script(random, position, *, undoes):
    """The move to make on each version: a win if one is found, or else a careless game."""
    if random.random() < 0.65 and (moves := list(solve(position, _SOLVER_BUDGET).moves)):
        script = moves
    else:
        script = []
        while len(script) < 60 and (legal := position.legal_moves()):
            removals = [move for move in legal if move not in (DRAW, RECYCLE)]
            script.append(random.choice(removals or legal))
            position = position.play(script[-1])
        script = script[: random.randint(1, 90)]
    for _ in range(3 * undoes):
        at = random.randrange(len(script))
        if at < len(script) - 1 and script[at] != UNDO:
            script[at:at] = [script[at], UNDO]
    return script


class Player:
    def __init__(self, world, random, player_id, rest, socket, other_tab):
        self._world, self._random = world, random
        self.id, self.rest, self.socket, self.other_tab = player_id, rest, socket, other_tab

    async def play(self, game):
        """Plays until the game ends or the script does, and answers the game."""
        random, game_id = self._random, game["id"]
        await self.other_tab.watch(game_id=game_id)
        if random.random() < 0.5:
            await self.socket.watch(game_id=game_id)
        dealt = Position.deal(await self._world.peek(game_id), Passes(game["passes"]))
        undoes = game["kind"] == "practice" and random.random() < 0.5
        script = write_script(random, dealt, undoes=undoes)
        rest_share = random.choice([0, 0, 0.2, 0.2, 1])
        while not game["end_reason"] and game["version"] < len(script):
            game = await self._advance(game, script, rest_share)
        return game

    async def look_back(self, game_id):
        truth = await self.rest.get(f"/games/{game_id}")
        await asyncio.gather(self.socket.follow_to(truth), self.other_tab.follow_to(truth))

    async def _advance(self, game, script, rest_share):
        """Resends until the game is somewhere else."""
        version = game["version"]
        async for _ in self._world.attempts(f"a move in {game['id']}", RETRY_S):
            answers = await self._send(game["id"], version, script[version:], rest_share)
            answers = [answer for answer in answers if answer]
            codes = {answer["code"] for answer in answers if is_problem(answer)}
            if codes - _EXPECTED:
                raise DerailedError(f"a move in {game['id']}: {answers}")
            if "stale_version" in codes:
                await self.socket.watch(game_id=game["id"])
            games = [answer.get("game") if is_problem(answer) else answer for answer in answers]
            game = max(filter(None, games), key=lambda game: game["version"], default=game)
            if game["version"] != version or game["end_reason"]:
                break
        return game

    async def _send(self, game_id, version, moves, rest_share):
        random = self._random
        by_rest, style = random.random() < rest_share, random.random()
        moves = moves[: 4 if style < 0.1 and not by_rest else 1]
        await asyncio.sleep(random.uniform(0, 2 * self._world.think_s * len(moves)))
        cut_after_s = random.uniform(0, 0.004) if self._world.take_cut() else None
        if style > 0.97:  # An impatient client sends one move both ways at once.
            answer, answers = await asyncio.gather(
                self.rest.move(game_id, version, moves[0]),
                self.socket.moves(game_id, version, moves, cut_after_s),
            )
            return [answer, *answers]
        if by_rest:
            return [await self.rest.move(game_id, version, moves[0], cut_after_s)]
        return await self.socket.moves(game_id, version, moves, cut_after_s)
