// A race of four on Colyseus: a room for each race, with the racers' progress as its synchronised
// state and each racer's cards in messages of their own. As on our service, rivals see a move only
// once it is committed, and the finish only once the results are.
import { Room } from "@colyseus/core";
import { answerMove, end, newGame, statusOf, whole } from "./colyseus-games.js";
import { Progress, RaceState } from "./colyseus-state.js";
import { countCleared } from "./rules.js";

const COUNTDOWN_MS = 3000;
const LAST_CALL_MS = 60_000;

const byResult = (one, other) =>
  other.cleared - one.cleared || one.elapsedMs - other.elapsedMs || one.moves - other.moves;

export const raceRoom = (store) =>
  class extends Room {
    maxClients = 4;
    patchRate = 100;
    state = new RaceState({ status: "lobby" });
    /** By session id. */
    games = new Map();

    onCreate({ seed, passes }) {
      this.onMessage("start", (client, _, request) => {
        if (client !== this.clients[0]) return request.reject("not_host");
        if (this.state.status !== "lobby") return request.reject("race_started");
        return this.start(seed, passes);
      });
      this.onMessage("move", async ({ sessionId }, message, request) => {
        if (this.state.status !== "running") return request.reject("not_started");
        const game = this.games.get(sessionId);
        const before = game.moves;
        const answer = answerMove(store, game, message, request);
        if (game.moves === before) return answer;
        await answer;
        this.showProgress(sessionId, game);
        return answer;
      });
    }

    onJoin({ sessionId: id }) {
      const unplayed = { status: "waiting", cleared: 0, moves: 0, elapsedMs: 0 };
      this.state.racers.set(id, new Progress({ id, ...unplayed }));
    }

    async start(seed, passes) {
      this.state.status = "countdown";
      await this.lock();
      const startsAt = Date.now() + COUNTDOWN_MS;
      for (const id of this.state.racers.keys()) {
        this.games.set(id, newGame("race", seed, passes, startsAt));
      }
      await Promise.all([...this.games.values()].map(store.add));
      this.clock.setTimeout(() => {
        this.state.status = "running";
        for (const client of this.clients) this.showGame(client);
      }, startsAt - Date.now());
      return { startsAt };
    }

    showGame(client) {
      const game = this.games.get(client.sessionId);
      client.send("game", whole(game));
      this.showProgress(client.sessionId, game);
    }

    showProgress(id, game) {
      const racer = this.state.racers.get(id);
      racer.status = statusOf(game);
      racer.cleared = countCleared(game);
      racer.moves = game.moves;
      racer.elapsedMs = game.elapsedMs ?? Math.max(0, Date.now() - game.startedAt);
      if (!game.endReason) return;
      const racers = [...this.state.racers.values()];
      if (racers.every(({ status }) => status === "won" || status === "lost")) this.finish(racers);
      else if (racer.status === "won") {
        this.lastCall ??= this.clock.setTimeout(() => this.timeOut(), LAST_CALL_MS);
      }
    }

    timeOut() {
      for (const [id, game] of this.games) {
        if (game.endReason) continue;
        end(game, "timeout");
        this.clients.getById(id)?.send("game", whole(game));
        this.showProgress(id, game);
      }
    }

    async finish(racers) {
      racers.sort(byResult);
      const results = racers.map((racer) => ({
        ...racer.toJSON(),
        game: this.games.get(racer.id).id,
      }));
      await store.finish(this.roomId, results);
      for (const [index, racer] of racers.entries()) racer.rank = index + 1;
      this.state.status = "finished";
    }
  };
