// Four players who race each other again and again, each watching their game and the race.
// In a party they also follow their events, and read the running score after each round.
import { setTimeout as sleep } from "node:timers/promises";
import { plan } from "./harness.js";
import { isSolverBusy, Player } from "./player.js";
import { Racer, SEATS } from "./racer.js";
import { bodyOf, call } from "./transport.js";

/** Applies `race_changes` to the racers of the message before it. */
function afterChanges(racers, { changed = [], joined = [], order }) {
  const all = [...racers, ...joined];
  for (const change of changed) Object.assign(all[change.at], change);
  return order?.map((index) => all[index]) ?? all;
}

function racerOf(player, rivals) {
  async function send(move) {
    const reply = await player.ask({ type: "move", ...move });
    return reply.game ?? reply;
  }
  const racer = Object.assign(new Racer(rivals), { id: player.id, player, send });
  let status, progress;
  player.onMessage = (message) => {
    if (message.game) return racer.take(message.game);
    if (message.race) ({ status, players: progress } = message.race);
    else if (message.type === "race_changes") progress = afterChanges(progress, message);
    else return;
    racer.see(status, progress);
  };
  return racer;
}

export class Table {
  racers = [];

  static async seat() {
    const table = new Table();
    for (let seat = 0; seat < SEATS; seat++) {
      const player = await (await Player.enrol()).connect();
      if (plan.parties) await player.ask({ type: "watch", events: true });
      table.racers.push(racerOf(player, table.racers));
    }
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
    this.finished = Promise.all(this.racers.map((racer) => racer.enter()));
    for (const { player } of this.racers) {
      if (player !== host && !nextRound) await player.post(`/races/${code}/join`);
      await player.ask({ type: "watch", race_code: code, changes: true });
    }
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
