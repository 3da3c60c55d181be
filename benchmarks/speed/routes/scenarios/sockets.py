"""Each message that a client can send on the socket."""

from contextlib import ExitStack

from websockets.sync.client import connect

from benchmarks.speed.routes.calls import Call, RefusedError
from tests.support.guest import Socket


def messages(world):
    player = world.player()
    code = player.do("POST /races")["code"]
    with ExitStack() as stack:
        socket = yield Call("(opening a socket)", lambda: _open(world, stack))
        yield _message(socket, "hello", token=player.token)
        yield _message(socket, "ping")
        game = {"game_id": (yield _message(socket, "deal"))["game"]["id"]}
        yield _message(socket, "move", move="draw", version=0, **game)
        yield _message(socket, "move", move="draw", version=1, short=True, **game).noted("short")
        yield _message(socket, "watch", **game).noted("a game")
        yield _message(socket, "watch", race_code=code, changes=True).noted("a race")
        yield _message(socket, "watch", events=True).noted("events")
        yield _message(socket, "unwatch", race_code=code)
    player.do("POST /games/{game_id}/resign", **game)
    player.do("POST /races/{code}/leave", code=code)


def _open(world, stack):
    return Socket(stack.enter_context(connect(world.rig.socket_url, proxy=None, max_queue=None)))


def _message(socket, kind, **fields):
    def ask():
        if "error" in (reply := socket.ask(kind, **fields)):
            raise RefusedError(f"{kind}: {reply['error']}")
        return reply

    return Call(f"socket {kind}", ask)
