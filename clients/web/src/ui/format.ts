const twoDigits = (value: number) => String(value).padStart(2, "0");

/** "1:24", "2:03:09" or "3d 4h". */
export function clockTime(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  const prefix = hours ? `${hours}:${twoDigits(minutes % 60)}` : minutes;
  return `${prefix}:${twoDigits(seconds % 60)}`;
}

/** A time with tenths of a second, such as "1:24.2". */
export const resultTime = (ms: number): string =>
  ms < 3_600_000 ? `${clockTime(ms)}.${Math.floor((ms % 1000) / 100)}` : clockTime(ms);

export const pluralize = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

export const ordinal = (rank: number): string => rank + (SUFFIXES[ORDINALS.select(rank)] ?? "th");

export const signed = (value: number, digits = 0): string =>
  (value < 0 ? "−" : value > 0 ? "+" : "") + Math.abs(value).toFixed(digits);

/** The day and month, in the device's time zone. */
export const localDay = (timestamp: string): string =>
  new Date(timestamp).toLocaleDateString(undefined, { day: "numeric", month: "short" });

/** A daily's date, which does not depend on the time zone. */
export const dailyDate = (date: string): string =>
  new Date(date).toLocaleDateString(undefined, { day: "numeric", month: "long", timeZone: "UTC" });

/** The date and time, in the device's time zone. */
export const localDateTime = (timestamp: string): string =>
  new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The time of day, in the device's time zone. */
export const localTimeOfDay = (timestamp: string): string =>
  new Date(timestamp).toLocaleTimeString(undefined, { timeStyle: "short" });

/** Wraps a name in Unicode isolates, so that a right-to-left name cannot reorder its sentence. */
export const isolateName = (name: string): string => `\u2068${name}\u2069`;

const LIST_FORMAT = new Intl.ListFormat("en-GB");

/** "a, b and c" */
export const listOf = (items: readonly string[]): string => LIST_FORMAT.format(items);

/** "Ann, Ben and 3 others" */
export function listNames(players: readonly { name: string }[], limit = 3): string {
  const names = players.map(({ name }) => isolateName(name));
  if (names.length <= limit) return listOf(names);
  return listOf([...names.slice(0, limit - 1), `${names.length - limit + 1} others`]);
}
