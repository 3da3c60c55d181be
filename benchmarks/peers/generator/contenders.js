// A seat at each server, speaking its wire protocol directly, so that no client library's cost is
// counted. `deal` and `move` answer the player's view, and `move` answers nothing if refused.
//
// `whole` pays one HTTP request for a deal and gets whole snapshots, as boardgame.io does. `short`
// deals on its socket and gets short replies, as Colyseus does.
// boardgame.io creates a match over HTTP and syncs to it on the same socket, with
// no join and so no credentials to check. A Colyseus player keeps their room and asks it for a deal.
import { Player } from "./player.js";
import { Line, post } from "./transport.js";

async function whole() {
  const player = await (await Player.enrol()).connect();
  let id;
  return {
    async deal(form) {
      const game = await player.post("/games", form);
      id = game.id;
      return game;
    },
    move: async (move, version) =>
      (await player.send({ type: "move", game_id: id, move, version })).game,
  };
}

async function short() {
  const player = await (await Player.enrol()).connect();
  let id;
  return {
    async deal(form) {
      const { game } = await player.ask({ type: "deal", ...form });
      id = game.id;
      return game;
    },
    async move(move, version) {
      const reply = await player.send({ type: "move", game_id: id, move, version, short: true });
      return reply.type === "moved" ? reply : reply.game;
    },
  };
}

async function boardgame() {
  const [OPEN, PING, PONG, CONNECT, EVENT] = ["0", "2", "3", "40/pyramid,", "42/pyramid,"];
  const line = new Line("/socket.io/?EIO=4&transport=websocket", (data, line) => {
    if (data.startsWith(EVENT)) {
      const [event, , body] = JSON.parse(data.slice(EVENT.length));
      if (event === "update") line.answer(body.G);
      if (event === "sync") line.answer(body.state.G);
    } else if (data === PING) line.socket.send(PONG);
    else if (data.startsWith(OPEN)) line.socket.send(CONNECT);
    else if (data.startsWith(CONNECT)) line.answer();
  });
  await line.nextAnswer();
  const emit = (...event) => line.ask(EVENT + JSON.stringify(event));
  let matchID;
  return {
    async deal(setupData) {
      ({ matchID } = await post("/games/pyramid/create", { numPlayers: 1, setupData }));
      return emit("sync", matchID, "0", null, 1);
    },
    async move(move, version) {
      const action = { type: "MAKE_MOVE", payload: { type: "play", args: [move], playerID: "0" } };
      const view = await emit("update", action, version, matchID, "0");
      return view.version === version ? undefined : view;
    },
  };
}

async function colyseus() {
  const { enterRoom } = await import("./colyseus.js");
  const { requester } = await enterRoom("create/pyramid", {});
  const [requestDeal, requestMove] = [requester("deal"), requester("move")];
  let id;
  return {
    async deal(form) {
      const game = await requestDeal(form);
      id = game.id;
      return game;
    },
    move: (move, version) => requestMove({ game_id: id, move, version, short: true }),
  };
}

export const contenders = { whole, short, boardgame, colyseus };
