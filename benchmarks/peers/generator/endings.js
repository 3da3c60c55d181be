// Ranked wins at a steady rate, each by another player. The rest of each game is played beforehand.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { mark, plan, times } from "./harness.js";
import { Player } from "./player.js";

const byHash = new Map(plan.deals.map((deal) => [deal.seed_hash, deal]));

async function playToTheLastMove(index) {
  const player = await Object.assign(new Player(), { token: plan.tokens[index] }).connect();
  const { id, seed_hash } = await player.post("/games", { kind: "ranked" });
  const { moves } = byHash.get(seed_hash);
  const message = (version) => ({ type: "move", game_id: id, move: moves[version], version });
  for (let version = 0; version < moves.length - 1; version++) await player.ask(message(version));
  return async () => assert.equal((await player.ask(message(moves.length - 1))).game.status, "won");
}

export async function run() {
  const endings = await times(plan.tokens.length, playToTheLastMove, 200);
  await mark("begin");
  const began = performance.now();
  await Promise.all(endings.map((end, index) => sleep((1000 * index) / plan.a_second).then(end)));
  await mark("end");
  return { a_second: (1000 * endings.length) / (performance.now() - began) };
}
