// Pyramid on Colyseus, in memory. Usage: node FILE PORT
//
// A move is a request, answered at once with the player's view. Synchronised state would hold each
// answer back until the next patch, 50 ms by default, and the benchmark would measure that timer.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { deal, play, view } from "./rules.js";

class Table extends Room {
  maxClients = 1;

  onCreate() {
    this.onMessage("deal", (_, { seed, passes }) => {
      this.game = deal(seed, passes);
      return view(this.game);
    });
    this.onMessage("move", (_, { move, version }, request) => {
      if (version !== this.game.moves) return request.reject("stale_version");
      return play(this.game, move) ? view(this.game) : request.reject("illegal_move");
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("pyramid", Table);
await server.listen(Number(process.argv[2]), "127.0.0.1");
