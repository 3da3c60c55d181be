// The generator's line to the Python harness, and what all scenarios share.
import { createInterface } from "node:readline";

const input = createInterface({ input: process.stdin });
input.on("close", () => process.exit(1));
const lines = input[Symbol.asyncIterator]();

export const plan = JSON.parse((await lines.next()).value);

/** Has the harness read the CPU time and memory of every process now. */
export async function mark(name) {
  console.log(JSON.stringify({ mark: name }));
  await lines.next();
}

export function report(findings) {
  process.stdout.write(`${JSON.stringify({ findings })}\n`, () => process.exit(0));
}

/** By nearest rank. */
export function percentiles(samples) {
  const sorted = Float64Array.from(samples).sort();
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { count: sorted.length, p50: at(0.5), p99: at(0.99), max: at(1) };
}

/** The answers of `make(0)` to `make(count - 1)`, a few at a time. */
export async function times(count, make, atOnce = 8) {
  const made = [];
  let next = 0;
  async function work() {
    while (next < count) {
      const index = next++;
      made[index] = await make(index);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  return made;
}
