// Sockets that say nothing: first after hello, then with a game of their own watched.
import { setTimeout as sleep } from "node:timers/promises";
import { mark, plan, times } from "./harness.js";
import { Player } from "./player.js";

async function watchNewGame(player) {
  const game = await player.post("/games", { seed: player.id });
  await player.ask({ type: "watch", game_id: game.id });
}

async function rest(name) {
  await mark(`${name} begin`);
  await sleep(1000 * plan.seconds);
  await mark(`${name} end`);
}

export async function run() {
  // The first socket pays for imports and pools, which do not grow with the count.
  await watchNewGame(await (await Player.enrol()).connect());
  const players = await times(plan.sockets, Player.enrol);
  await mark("none");
  await times(players.length, (index) => players[index].connect());
  await rest("greeted");
  await times(players.length, (index) => watchNewGame(players[index]));
  await rest("watching");
  await times(players.length, (index) => players[index].ask({ type: "ping" }));
  return {};
}
