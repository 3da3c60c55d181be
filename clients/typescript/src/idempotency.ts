import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

/** The last argument of every method that creates something. */
export interface CreateOptions {
  /** For a day, the same key and arguments return what the first call made. New by default. */
  idempotencyKey?: string;
}

/** Works on plain HTTP pages too, which lack `crypto.randomUUID`. */
export const newIdempotencyKey = (): string => bytesToHex(randomBytes(16));
