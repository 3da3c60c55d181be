// Pyramid on boardgame.io, with its default store, which is memory. Usage: node FILE PORT
import { createRequire } from "node:module";
import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";
import { deal, isWon, play, view } from "./rules.js";

// The very copy that boardgame.io loads: Immer's ES module cannot read that one's drafts.
const { original } = createRequire(import.meta.url)("immer");

// Working on a copy takes half the time of working through Immer's draft.
function move({ G }, name) {
  const { pyramid, stock, waste, ...rest } = original(G);
  const next = { ...rest, pyramid: [...pyramid], stock: [...stock], waste: [...waste] };
  return play(next, name) ? next : INVALID_MOVE;
}

const pyramid = {
  name: "pyramid",
  minPlayers: 1,
  maxPlayers: 1,
  disableUndo: true, // Spares it a copy of the state for each move.
  setup: (_, { seed, passes }) => deal(seed, passes),
  moves: { play: { client: false, move } },
  endIf: ({ G }) => (isWon(G) ? { winner: "0" } : undefined),
  playerView: ({ G }) => view(G),
};

const server = Server({ games: [pyramid], origins: false });
await server.run({ port: { host: "127.0.0.1", port: Number(process.argv[2]) } });
