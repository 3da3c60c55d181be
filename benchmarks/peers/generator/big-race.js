// One race on an open loop. Racers play in different ways, so that they keep overtaking each other.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { mark, percentiles, plan, times } from "./harness.js";
import { Player } from "./player.js";
import { bodyOf, call } from "./transport.js";

const COUNTDOWN_MS = 3500;
const WARM_UP_MS = 6000;

/** From 0 to 1, and the same in every run. */
const chance = (name) => hash("sha256", name, "buffer").readUInt32BE() / 2 ** 32;

async function keepMoving(player, index, code, { from, to, waits }) {
  const { me } = bodyOf(await call("GET", `/api/v1/races/${code}`, undefined, player.token));
  let { game } = await player.ask({ type: "watch", game_id: me.game_id });
  const first = from - WARM_UP_MS + plan.pace_ms * chance(`racer ${index}`);
  for (let due = first; due < to && game.status === "playing"; due += plan.pace_ms) {
    await sleep(Math.max(0, due - performance.now()));
    const { id, version, legal_moves } = game;
    const move = legal_moves[Math.floor(chance(`${index} ${version}`) ** 2 * legal_moves.length)];
    const sent = Math.min(due, performance.now());
    ({ game } = await player.ask({ type: "move", game_id: id, move, version }));
    if (due >= from) waits.push(performance.now() - sent);
  }
}

export async function run() {
  const everyone = await times(plan.racers + plan.spectators, async () =>
    (await Player.enrol()).connect(),
  );
  const racers = everyone.slice(0, plan.racers);
  const { code } = await racers[0].post("/races", { max_players: plan.racers, seed: "1" });
  await times(plan.racers - 1, (index) => racers[index + 1].post(`/races/${code}/join`));
  const watch = { type: "watch", race_code: code, ...(plan.changes && { changes: true }) };
  await times(everyone.length, (index) => everyone[index].ask({ ...watch }));
  await racers[0].post(`/races/${code}/start`);
  await sleep(COUNTDOWN_MS);

  const from = performance.now() + WARM_UP_MS + 1000;
  const spell = { from, to: from + 1000 * plan.seconds, waits: [] };
  const moving = racers.map((player, index) => keepMoving(player, index, code, spell));
  await sleep(from - performance.now());
  const received = () => everyone.reduce((sum, { bytes }) => sum + bytes, 0);
  const before = received();
  mark("begin");
  await sleep(1000 * plan.seconds);
  mark("end");
  const bytes = received() - before;
  await Promise.all(moving);
  const planned = (plan.racers * plan.seconds * 1000) / plan.pace_ms;
  assert(spell.waits.length > 0.9 * planned, "Too many games ended early");
  return {
    bytes_a_second: bytes / everyone.length / plan.seconds,
    acknowledgements: percentiles(spell.waits),
  };
}
