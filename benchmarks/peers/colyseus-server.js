// Pyramid on Colyseus. Usage: node FILE PORT [POSTGRES_URL]
//
// With a URL, each deal and move is committed before its answer, and there are races too.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { answerMove, newGame, whole } from "./colyseus-games.js";
import { raceRoom } from "./colyseus-race.js";
import { openStore } from "./durable.js";

const store = process.argv[3] && (await openStore(process.argv[3]));

class Table extends Room {
  maxClients = 1;

  onCreate() {
    this.onMessage("deal", (_, { seed, passes }) => {
      this.game = newGame("practice", seed, passes);
      const answer = whole(this.game);
      return store ? store.add(this.game).then(() => answer) : answer;
    });
    this.onMessage("move", (_, message, request) => answerMove(store, this.game, message, request));
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("pyramid", Table);
if (store) server.define("race", raceRoom(store));
await server.listen(Number(process.argv[2]), "127.0.0.1");
