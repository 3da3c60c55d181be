// Plays seeded random games on the socket, and compares each result with the fetched game:
// node compare-games.js URL
import { deepStrictEqual } from "node:assert";
import { Client } from "pyramid-solitaire-client";

const seen = { moves: 0, short: 0, met: new Set() };
globalThis.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => {
      if (JSON.parse(data).type === "moved") seen.short++;
    });
  }
};

let state = 1;
function pick(among) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return among[Math.floor((state / 2 ** 32) * among.length)];
}
const oneIn = (count) => pick([true, ...Array(count - 1).fill(false)]);

const client = new Client(process.argv[2]);
await client.signUp();

async function deal(kind, passes) {
  if (kind === "practice") return client.games.create({ seed: `${state}`, passes });
  if (!kind.endsWith("race")) return client.games.create({ kind, passes });
  const seed = kind === "race" ? `${state}` : undefined;
  const { code } = await client.races.create({ seed, passes, start: "anytime" });
  const race = await client.races.act(code, "start");
  for await (const game of client.followGame(race.me.game_id))
    if (game.status !== "waiting") return game;
}

async function step(game) {
  const practice = game.kind === "practice";
  if (practice && game.version === 20) await client.games.hint(game.id);
  const undo = practice && game.version > 30 && game.moves && oneIn(10);
  const move = undo || !game.legal_moves.length ? "undo" : pick(game.legal_moves);
  seen.met.add(move);
  if (oneIn(30)) return client.games.move(game.id, { move, version: game.version });
  seen.moves++;
  if (move !== "draw" || game.stock < 2 || !practice || !oneIn(5))
    return client.play(game, oneIn(30) ? move.toLowerCase() : move);
  seen.moves++;
  const pipelined = [game, { ...game, version: game.version + 1 }];
  return (await Promise.all(pipelined.map((each) => client.play(each, "draw"))))[1];
}

for (const kind of ["practice", "ranked", "daily", "race", "secret race"]) {
  for (const passes of ["1", "3", "unlimited"]) {
    let game = await deal(kind, passes);
    seen.met.add(game.seed ? "open" : "secret");
    while (game.status === "playing" && game.version < 150) {
      game = await step(game);
      deepStrictEqual(game, await client.games.get(game.id));
      if (game.stuck && game.status === "playing") seen.met.add("stuck");
    }
  }
}
client.close();
console.log(JSON.stringify({ ...seen, met: [...seen.met] }));
