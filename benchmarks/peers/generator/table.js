// Four players who race each other again and again, each watching their game and the race.
// In a party they also follow their events, and read the running score after each round.
import { setTimeout as sleep } from "node:timers/promises";
import { plan, times } from "./harness.js";
import { isSolverBusy, Player } from "./player.js";
import { bodyOf, call } from "./transport.js";

export const SEATS = 4;

class Racer {
  /** By move number: when it was due, and the tally that it counts in. */
  made = [];
  /** By rival: how many of their moves this racer has been shown. */
  seen = new Map();

  constructor(player, table) {
    this.player = player;
    player.onSnapshot = ({ game, race }) => {
      if (game) this.game = game;
      else this.see(race, table);
    };
  }

  get canMove() {
    return this.game?.status === "playing";
  }

  see(race, table) {
    const now = performance.now();
    for (const { id, moves } of race.players) {
      if (id === this.player.id) continue;
      for (let number = this.seen.get(id) ?? 0; number < moves; number++) {
        const { due, tally } = table.byId.get(id).made[number];
        tally?.sightings.push(now - due);
      }
      this.seen.set(id, moves);
    }
    if (race.status === "finished") this.sawFinish();
  }

  /** Takes the first legal move, so a table's four games are alike and end close together. */
  async move(due, tally) {
    const { id, version, legal_moves } = this.game;
    this.made[version] = { due, tally };
    if (tally) tally.sent += 1;
    await this.player.ask({ type: "move", game_id: id, move: legal_moves[0], version });
    tally?.acknowledgements.push(performance.now() - due);
  }
}

export class Table {
  static async seat() {
    const table = new Table();
    const players = await times(SEATS, async () => (await Player.enrol()).connect(), 1);
    if (plan.parties)
      for (const player of players) await player.ask({ type: "watch", events: true });
    table.racers = players.map((player) => new Racer(player, table));
    table.byId = new Map(table.racers.map((racer) => [racer.player.id, racer]));
    return table;
  }

  /** From a new lobby to the start of its countdown. */
  async startRace(onBusy) {
    const host = this.racers[0].player;
    const nextRound = plan.parties && this.code;
    const form = { max_players: SEATS, ...(plan.parties && { format: "party" }) };
    const open = () =>
      nextRound
        ? call("POST", `/api/v1/races/${this.code}/next`, {}, host.token)
        : call("POST", "/api/v1/races", form, host.token);
    let answer = await open();
    while (isSolverBusy(answer)) {
      onBusy();
      await sleep(1000);
      answer = await open();
    }
    const { code } = bodyOf(answer);
    this.code = code;
    const finishes = [];
    for (const racer of this.racers) {
      const { promise, resolve } = Promise.withResolvers();
      finishes.push(promise);
      Object.assign(racer, { made: [], seen: new Map(), sawFinish: resolve });
      if (racer.player !== host && !nextRound) await racer.player.post(`/races/${code}/join`);
      await racer.player.ask({ type: "watch", race_code: code });
    }
    this.finished = Promise.all(finishes);
    if (!nextRound) await host.post(`/races/${code}/start`);
    for (const { player } of this.racers) {
      const race = bodyOf(await call("GET", `/api/v1/races/${code}`, undefined, player.token));
      await player.ask({ type: "watch", game_id: race.me.game_id });
    }
  }

  async leaveRace() {
    for (const racer of this.racers) {
      await racer.lastMove;
      if (plan.parties) bodyOf(await call("GET", `/api/v1/series/${this.code}`));
      await racer.player.ask({ type: "unwatch", race_code: this.code });
      await racer.player.ask({ type: "unwatch", game_id: racer.game.id });
    }
  }
}
