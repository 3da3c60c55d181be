/** Games that are dealt on the device, from the fair deals that it has put by. */
import {
  deal,
  type FairDeal,
  type Game,
  legalMoves,
  type NewGame,
  type Passes,
  parseSeed,
  shuffle,
} from "pyramid-solitaire-client";
import { deals, serverNow } from "../api/client";
import { preferences } from "../browser/preferences";
import { readRecord, writeStored } from "../browser/storage";
import { PASS_MODES } from "./passes";

const KEY = "pyramid.deals.v1";
const WANTED = { usualMode: 8, otherMode: 3 };
const DAY_MS = 86_400_000;

type Spare = Pick<FairDeal, "seed" | "difficulty">;

export function spareDeals(passes: Passes): Spare[] {
  const stored = readRecord(KEY)[passes];
  return Array.isArray(stored) ? stored : [];
}

const putBy = (passes: Passes, spare: Spare[]) =>
  writeStored(KEY, JSON.stringify({ ...readRecord(KEY), [passes]: spare }));

/** One request for each mode that is short. A busy server gives fewer, so it may take some visits. */
export async function topUpDeals(): Promise<void> {
  const usual = preferences.peek().passes;
  for (const passes of new Set([usual, ...PASS_MODES])) {
    const limit = WANTED[passes === usual ? "usualMode" : "otherMode"] - spareDeals(passes).length;
    if (limit < 1) continue;
    const { items } = await deals.fair({ passes, limit });
    const more = items.map(({ seed, difficulty }) => ({ seed, difficulty }));
    putBy(passes, [...spareDeals(passes), ...more]);
  }
}

const randomText = (bytes: number) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/** Once the fair deals have run out, it is any shuffle, and has no difficulty. */
function pick({ passes = "3", seed, winnable, difficulty }: NewGame): Spare {
  if (seed) return { seed: parseSeed(seed), difficulty: null };
  const spare = winnable === false ? [] : spareDeals(passes);
  const picked = spare.find((one) => one.difficulty === difficulty) ?? spare[0];
  if (!picked) return { seed: randomText(4), difficulty: null };
  putBy(
    passes,
    spare.filter((one) => one !== picked),
  );
  return picked;
}

/** An import has only a seed and a log, so nothing else can be played offline. */
export const canDealOffline = ({ kind = "practice", deck, opening }: NewGame): boolean =>
  kind === "practice" && !deck && !opening;

export function dealOffline(wish: NewGame): Game {
  const { seed, difficulty } = pick(wish);
  const table = deal(shuffle(seed), wish.passes ?? "3");
  const now = new Date(serverNow()).toISOString();
  return {
    id: randomText(12),
    kind: "practice",
    offline: true,
    passes: table.passes,
    seed,
    seed_hash: null,
    difficulty,
    revealed: true,
    race_code: null,
    date: null,
    status: "playing",
    end_reason: null,
    stuck: false,
    assisted: false,
    version: 0,
    moves: 0,
    cleared: 0,
    pass_number: 1,
    pyramid: [...table.pyramid],
    stock: table.stock.length,
    waste: [],
    legal_moves: legalMoves(table),
    started_at: now,
    expires_at: new Date(serverNow() + DAY_MS).toISOString(),
    finished_at: null,
    elapsed_ms: null,
  };
}
