/** Seeds and the shuffle. A seed deals the same cards for ever: nothing here may change. */
// Not `crypto.subtle`, which is asynchronous and unavailable on plain HTTP.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { CARDS, type Card } from "./cards.js";

const MAX_SEED_LENGTH = 64;
const MAX_TYPED_LENGTH = 512;

/** Returns a seed's canonical form: `Pizza Night!` and `pizza_night` are the same seed. */
export function parseSeed(typed: string | number): string {
  if ([...String(typed)].length > MAX_TYPED_LENGTH)
    throw new RangeError(`a seed is typed in at most ${MAX_TYPED_LENGTH} characters`);
  const seed = String(typed)
    .replace(/\p{Cf}|[\ufe00-\ufe0f]/gu, "")
    .normalize("NFKC")
    .toLowerCase()
    .normalize("NFKC")
    .split(/[\p{Z}\p{P}\p{Cc}]/u)
    .filter(Boolean)
    .join("-");
  if (!seed) throw new RangeError("a seed needs at least one letter, digit or symbol");
  if ([...seed].length > MAX_SEED_LENGTH)
    throw new RangeError(`a seed has at most ${MAX_SEED_LENGTH} characters`);
  if (/[\p{Cn}\p{Cs}]/u.test(seed)) throw new RangeError("a seed has only assigned characters");
  return seed;
}

/** Computes a game's `seed_hash`, to verify a secret deal once its seed is revealed. */
export const seedHash = (seed: string): string => bytesToHex(sha256(utf8ToBytes(seed)));

/** The deck of a canonical seed: 28 pyramid cards from the apex, then the stock. */
export const shuffle = (seed: string): Card[] =>
  CARDS.map((card) => seedHash(`pyramid-v1:${seed}:${card}`) + card)
    .sort()
    .map((keyed) => keyed.slice(-2));
