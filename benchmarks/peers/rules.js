// The rules as a JavaScript author would write them for a game framework: plain data, changed in
// place. Both peers use them, and vectors.js holds them to the service's test vectors.
import { hash } from "node:crypto";

const RANKS = "A23456789TJQK";
const CARDS = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const RANK = new Map(CARDS.map((card) => [card, RANKS.indexOf(card[0]) + 1]));
const PASS_LIMITS = { 1: 1, 3: 3, unlimited: Number.MAX_SAFE_INTEGER };
const LEFT_COVER = [0, 1, 2, 3, 4, 5, 6].flatMap((row) =>
  Array.from({ length: row + 1 }, (_, column) => ((row + 1) * (row + 2)) / 2 + column),
);

export function shuffle(seed) {
  return CARDS.map((card) => hash("sha256", `pyramid-v1:${seed}:${card}`) + card)
    .sort()
    .map((keyed) => keyed.slice(-2));
}

export function deal(seed, passes) {
  const deck = shuffle(seed);
  const stock = deck.slice(28).reverse();
  return { seed, passes, pyramid: deck.slice(0, 28), stock, waste: [], passNumber: 1, moves: 0 };
}

const isFree = (pyramid, place) => !pyramid[LEFT_COVER[place]] && !pyramid[LEFT_COVER[place] + 1];
const freeCards = ({ pyramid }) => pyramid.filter((card, place) => card && isFree(pyramid, place));
const hasPassLeft = (game) => game.passNumber < PASS_LIMITS[game.passes];
const canRecycle = (game) => !game.stock.length && game.waste.length > 0 && hasPassLeft(game);

export const isWon = (game) => !game.pyramid[0];
export const countCleared = ({ pyramid }) =>
  pyramid.reduce((count, card) => (card ? count : count + 1), 0);

export function legalMoves(game) {
  if (isWon(game)) return [];
  const playable = freeCards(game).concat(game.waste.slice(-1));
  const moves = [];
  for (const low of playable) {
    const rank = RANK.get(low);
    if (rank === 13) moves.push(low);
    if (rank > 6) continue;
    for (const high of playable) if (RANK.get(high) === 13 - rank) moves.push(`${low}+${high}`);
  }
  if (game.stock.length) moves.push("draw");
  else if (canRecycle(game)) moves.push("recycle");
  return moves;
}

/** Makes the move and answers true, or changes nothing and answers false. */
export function play(game, move) {
  if (typeof move !== "string" || isWon(game)) return false;
  if (move === "draw") {
    if (!game.stock.length) return false;
    game.waste.push(game.stock.pop());
  } else if (move === "recycle") {
    if (!canRecycle(game)) return false;
    game.stock = game.waste.toReversed();
    game.waste = [];
    game.passNumber += 1;
  } else if (!remove(game, move.split("+"))) return false;
  game.moves += 1;
  return true;
}

function remove({ pyramid, waste }, cards) {
  if (cards.length > 2 || cards.reduce((sum, card) => sum + RANK.get(card), 0) !== 13) return false;
  const places = cards.map((card) => pyramid.lastIndexOf(card));
  const playable = (place, index) =>
    place < 0 ? cards[index] === waste.at(-1) : isFree(pyramid, place);
  if (!places.every(playable)) return false;
  for (const place of places) {
    if (place < 0) waste.pop();
    else pyramid[place] = null;
  }
  return true;
}

export function isStuck(game) {
  const free = freeCards(game);
  const waste = hasPassLeft(game)
    ? game.waste
    : game.waste.filter((card) => RANK.get(card) !== 13).slice(-1);
  const withinReach = free.concat(game.stock, waste);
  const canGo = (card) =>
    RANK.get(card) === 13 || withinReach.some((other) => RANK.get(card) + RANK.get(other) === 13);
  return !isWon(game) && !free.some(canGo);
}

/** What the player may see: the service's snapshot, less its ids and times. */
export function view(game) {
  return {
    seed: game.seed,
    passes: game.passes,
    status: isWon(game) ? "won" : "playing",
    stuck: isStuck(game),
    version: game.moves,
    cleared: countCleared(game),
    pass_number: game.passNumber,
    pyramid: game.pyramid,
    stock: game.stock.length,
    waste: game.waste,
    legal_moves: legalMoves(game),
  };
}
