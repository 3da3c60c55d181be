/** Wraps localStorage, and falls back to memory where the browser blocks it. */

const inMemory = new Map<string, string | null>();

export function readStored(key: string): string | null {
  if (inMemory.has(key)) return inMemory.get(key) ?? null;
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function writeStored(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    inMemory.delete(key);
  } catch {
    inMemory.set(key, value);
  }
}

export function storedKeys(prefix: string): string[] {
  const keys = new Set(inMemory.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // localStorage is blocked, so only the keys in memory exist.
  }
  return [...keys].filter((key) => key.startsWith(prefix));
}

/** False while some value is only in memory, where a reload would lose it. */
export const storageWorks = (): boolean => inMemory.size === 0;

/** A stored JSON object, or an empty one if it is missing or damaged. */
export function readRecord(key: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(readStored(key) ?? "{}") };
  } catch {
    return {};
  }
}
