/** localStorage where the browser allows it, and this page's memory where it does not. */

const unsaved = new Map<string, string | null>();

export function readStored(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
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
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

export function storedKeys(prefix: string): string[] {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // Then only those in memory are there.
  }
  return [...keys].filter((key) => key.startsWith(prefix));
}

/** False once something has had to stay in memory, where a reload loses it. */
export const storageWorks = (): boolean => unsaved.size === 0;

/** A stored JSON object, or an empty one if it is missing or damaged. */
export function readRecord(key: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(readStored(key) ?? "{}") };
  } catch {
    return {};
  }
}
