// Four players who race each other again and again on Colyseus, where each race is a new room and
// each seat in it a new socket. The host names a deal that can be won, as our service's deals can.
import assert from "node:assert/strict";
import { Decoder } from "@colyseus/schema";
import { RaceState } from "../colyseus-state.js";
import { enterRoom } from "./colyseus.js";
import { plan } from "./harness.js";
import { Racer, SEATS } from "./racer.js";

let dealt = 0;

async function enter(racer, way, options) {
  const decoder = new Decoder(new RaceState());
  racer.room = await enterRoom(way, options, {
    onMessage: (_, game) => racer.take(game),
    onState(bytes) {
      decoder.decode(bytes);
      racer.see(decoder.state.status, decoder.state.racers.values());
    },
  });
  const requestMove = racer.room.requester("move");
  racer.id = racer.room.sessionId;
  racer.send = async (move) => (await requestMove(move)) ?? assert.fail("A move was refused");
}

export class Table {
  racers = [];

  static async seat() {
    const table = new Table();
    for (let seat = 0; seat < SEATS; seat++) table.racers.push(new Racer(table.racers));
    return table;
  }

  /** From a new room to the start of its countdown. */
  async startRace() {
    const [host, ...guests] = this.racers;
    this.finished = Promise.all(this.racers.map((racer) => racer.enter()));
    await enter(host, "create/race", plan.deals[dealt++ % plan.deals.length]);
    for (const guest of guests) await enter(guest, `joinById/${host.room.roomId}`, {});
    assert(await host.room.requester("start")({}), "The start was refused");
  }

  async leaveRace() {
    for (const racer of this.racers) {
      await racer.lastMove;
      await racer.room.leave();
    }
  }
}
