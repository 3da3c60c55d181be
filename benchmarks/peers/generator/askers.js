// Keeps the solver's queue overfull with hints and reviews.
import { setTimeout as sleep } from "node:timers/promises";
import { plan, times } from "./harness.js";
import { isSolverBusy, Player } from "./player.js";
import { bodyOf, call } from "./transport.js";

const RETRY_MS = 200;

/** Answers a function that asks for as long as `goOn()`, and counts the answers in a tally. */
export async function prepareAskers() {
  const players = await times(plan.askers, Player.enrol);
  async function deal(index) {
    const player = players[index % players.length];
    const { id } = await player.post("/games", plan.hard_deals[index % plan.hard_deals.length]);
    return { player, path: `/games/${id}` };
  }
  const open = await times(plan.hard_deals.length, deal);
  const ended = await times(plan.reviewed_games, async (index) => {
    const { player, path } = await deal(index);
    await player.post(`${path}/moves`, { move: "draw", version: 0 });
    await player.post(`${path}/resign`);
    return { player, path };
  });
  let [hints, reviews] = [0, 0];
  const nextHint = () => ["POST", open[hints++ % open.length], "hint"];
  // In turn, and more than the server remembers, so that each review is worked out afresh.
  const nextReview = () => ["GET", ended[reviews++ % ended.length], "review"];

  async function keepAsking(next, tally, goOn) {
    let question = next();
    while (goOn()) {
      const [method, { player, path }, advice] = question;
      const answer = await call(method, `/api/v1${path}/${advice}`, undefined, player.token);
      if (isSolverBusy(answer)) {
        tally.refused += 1;
        await sleep(RETRY_MS);
      } else {
        bodyOf(answer);
        tally.advised += 1;
        question = next();
      }
    }
  }
  return (tally, goOn) =>
    times(plan.askers, (n) => keepAsking(n % 2 ? nextHint : nextReview, tally, goOn), plan.askers);
}
