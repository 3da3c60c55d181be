// Pyramid on Colyseus. Usage: node FILE PORT [POSTGRES_URL]
//
// It is sent and answers what our `deal` and `short` moves are. With a URL, each deal and move is
// committed before its answer. A move is a request: synchronised state would hold each answer back
// until the next patch, 50 ms by default, and the benchmark would measure that timer.
import { randomBytes } from "node:crypto";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { openStore } from "./durable.js";
import { deal, isWon, play, view } from "./rules.js";

const store = process.argv[3] && (await openStore(process.argv[3]));

function whole(game) {
  const ended = isWon(game);
  return {
    ...view(game),
    id: game.id,
    kind: "practice",
    seed_hash: null,
    revealed: true,
    race_code: null,
    date: null,
    end_reason: ended ? "cleared" : null,
    assisted: false,
    moves: game.moves,
    started_at: new Date(game.startedAt).toISOString(),
    expires_at: new Date(game.startedAt + 86_400_000).toISOString(),
    finished_at: ended ? new Date().toISOString() : null,
    elapsed_ms: ended ? Date.now() - game.startedAt : null,
    difficulty: null,
    offline: false,
  };
}

class Table extends Room {
  maxClients = 1;

  onCreate() {
    this.onMessage("deal", (_, { seed, passes }) => {
      const id = randomBytes(8).toString("hex").slice(1);
      this.game = { ...deal(seed, passes), id, startedAt: Date.now() };
      const answer = whole(this.game);
      return store ? store.add(this.game).then(() => answer) : answer;
    });
    this.onMessage("move", (_, { game_id, move, version }, request) => {
      const { game } = this;
      if (game_id !== game.id) return request.reject("not_found");
      if (version !== game.moves) return request.reject("stale_version");
      if (!play(game, move)) return request.reject("illegal_move");
      const answer = isWon(game)
        ? whole(game)
        : { version: game.moves, waste_top: game.waste.at(-1) ?? null };
      return store ? store.append(game, move).then(() => answer) : answer;
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("pyramid", Table);
await server.listen(Number(process.argv[2]), "127.0.0.1");
