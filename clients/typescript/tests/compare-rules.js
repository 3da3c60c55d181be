// Plays seeded random games on the server and by the package's rules: node compare-rules.js URL
import { deepStrictEqual, rejects, throws } from "node:assert";
import * as rules from "pyramid-solitaire-client";

const client = new rules.Client(process.argv[2]);
await client.signUp();
let state = 1;
function pick(among) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return among[Math.floor((state / 2 ** 32) * among.length)];
}

const met = new Set();
for (let number = 0; number < 24; number++) {
  const passes = ["1", "3", "unlimited"][number % 3];
  let game = await client.games.create({ seed: `Ταξίδι ${number}!`, passes });
  let table = rules.deal(rules.shuffle(rules.parseSeed(`Ταξίδι ${number}!`)), passes);
  const steps = [];
  while (game.status === "playing" && game.version < 150) {
    deepStrictEqual(
      [
        { ...table, stock: table.stock.map(() => null) },
        rules.legalMoves(table),
        rules.isStuck(table),
      ],
      [rules.tableOf(game), game.legal_moves, game.stuck],
    );
    if (game.stuck) met.add("stuck");
    const anyCards = `${pick(rules.CARDS.slice(0, 24))}+${pick(rules.CARDS.slice(24, 48))}`;
    const wild = pick(["draw", "recycle", pick(rules.CARDS), anyCards]);
    if (!game.legal_moves.includes(wild) && game.version % 3 === 0) {
      await rejects(client.play(game, wild), ({ problem: { reason } }) => {
        throws(() => rules.play(table, wild), { reason });
        return met.add(reason).size > 0;
      });
    }
    const undo = steps.length && (!game.legal_moves.length || pick([1, 0, 0, 0, 0, 0, 0, 0]));
    const move = undo ? "undo" : pick(game.legal_moves);
    if (!undo) steps.push(rules.stepOf(table, move));
    table = undo ? rules.takeBack(table, steps.pop()) : rules.play(table, move);
    game = await client.play(game, move);
  }
}
client.close();
console.log([...met].sort().join(" "));
