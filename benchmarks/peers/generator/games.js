// Whole games in a closed loop: each seat sends its next move when the last is answered.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { contenders } from "./contenders.js";
import { mark, percentiles, plan, times } from "./harness.js";

const byHash = new Map(plan.deals.map((deal) => [deal.seed_hash, deal]));
const totals = { acknowledged: 0, won: 0 };
let waits = null;
let stopped = false;

async function playGame(seat, number) {
  let deal = plan.deals[number % plan.deals.length];
  const form = plan.ranked ? { kind: "ranked" } : { seed: deal.seed };
  let view = await seat.deal({ ...form, passes: deal.passes });
  if (plan.ranked) deal = byHash.get(view.seed_hash);
  for (const [version, move] of deal.moves.entries()) {
    if (plan.pace_ms) await sleep(plan.pace_ms);
    const sent = performance.now();
    view = await seat.move(move, version);
    waits?.push(performance.now() - sent);
    const right =
      view?.version === version + 1 &&
      ("waste_top" in view
        ? view.waste_top === deal.waste_tops[version]
        : view.cleared === deal.cleared[version] && typeof view.stock === "number");
    if (!right) assert.fail(`${move} on seed ${deal.seed} was answered ${JSON.stringify(view)}`);
    totals.acknowledged += 1;
  }
  assert.equal(view.status, "won");
  totals.won += 1;
}

async function checkThatMovesAreValidated(seat) {
  const [{ seed, passes }] = plan.deals;
  await seat.deal({ seed, passes });
  assert.equal(await seat.move("recycle", 0), undefined, "an illegal move was accepted");
}

export async function run() {
  const seats = await times(plan.sockets, contenders[plan.contender]);
  await checkThatMovesAreValidated(seats[0]);
  const playing = Promise.all(
    seats.map(async (seat, index) => {
      const limit = plan.games_each ?? Number.POSITIVE_INFINITY;
      for (let game = 0; game < limit && !stopped; game++) await playGame(seat, index + game);
    }),
  );
  if (plan.games_each) return playing.then(() => totals);

  // Counted in moves as well, so that a slower server's compiler gets as far as a faster one's.
  await sleep(1000 * plan.warm_up_s);
  while (totals.acknowledged < plan.warm_up_moves) await sleep(100);
  mark("begin");
  const began = performance.now();
  waits = [];
  await sleep(1000 * plan.seconds);
  mark("end");
  const [measured, seconds] = [waits, (performance.now() - began) / 1000];
  waits = null;
  stopped = true;
  await playing;
  return { ...totals, seconds, waits: percentiles(measured) };
}
