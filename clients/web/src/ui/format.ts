const twoDigits = (value: number) => String(value).padStart(2, "0");

/** "1:24", "2:03:09", and for a practice game left lying, "3d 4h". */
export function clockTime(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  const lead = hours ? `${hours}:${twoDigits(minutes % 60)}` : minutes;
  return `${lead}:${twoDigits(seconds % 60)}`;
}

/** "1:24.2": a result, where tenths decide. */
export const resultTime = (ms: number): string =>
  ms < 3_600_000 ? `${clockTime(ms)}.${Math.floor((ms % 1000) / 100)}` : clockTime(ms);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

export const ordinal = (rank: number): string => rank + (SUFFIXES[ORDINALS.select(rank)] ?? "th");

export const signed = (value: number, digits = 0): string =>
  (value < 0 ? "−" : value > 0 ? "+" : "") + Math.abs(value).toFixed(digits);

/** A moment's day, where the player is. */
export const localDay = (moment: string): string =>
  new Date(moment).toLocaleDateString(undefined, { day: "numeric", month: "short" });

/** A daily's date, which is the same date everywhere. */
export const dailyDate = (date: string): string =>
  new Date(date).toLocaleDateString(undefined, { day: "numeric", month: "long", timeZone: "UTC" });

/** A moment's day and time, where the player is. */
export const localTime = (moment: string): string =>
  new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A moment's time of day, where the player is. */
export const localHour = (moment: string): string =>
  new Date(moment).toLocaleTimeString(undefined, { timeStyle: "short" });

/** A name within a sentence. The marks keep a right-to-left name from reordering the rest. */
export const quoted = (name: string): string => `\u2068${name}\u2069`;

const AND = new Intl.ListFormat("en-GB");

/** "Ann, Ben and 3 others" */
export function someNames(players: readonly { name: string }[], most = 3): string {
  const names = players.map(({ name }) => quoted(name));
  if (names.length <= most) return AND.format(names);
  return AND.format([...names.slice(0, most - 1), `${names.length - most + 1} others`]);
}
