// Joins a race, and takes a pair whenever it can: node race.js URL CODE
import { Client } from "pyramid-solitaire-client";

const [url, code] = process.argv.slice(2);
const client = new Client(url);
await client.signUp({ name: "Greedy", bot: true });
await client.races.act(code, "join");
await client.races.ready(code);

async function playOut(id) {
  let game;
  for await (game of client.followGame(id)) if (game.status !== "waiting") break;
  while (game.status === "playing") game = await client.play(game, game.legal_moves[0]);
}

let playing;
for await (const race of client.followRace(code)) {
  if (race.me?.game_id) playing ??= playOut(race.me.game_id).catch(console.error);
  if (race.status === "finished") console.log(`Came ${race.me.rank} with ${race.me.cleared} cards`);
}
await playing;
client.close();
