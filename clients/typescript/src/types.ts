import type { Event, Game, Problem, Race, Table } from "./generated/types.gen.js";

export type * from "./generated/types.gen.js";

/** A racer's open table, which the API calls `Table`. Here that name is the rules' own. */
export type OpenTable = Table;

/** What this client reads of a problem, and all that it knows when no answer came. */
export type Trouble = Pick<
  Problem,
  "code" | "status" | "detail" | "field" | "game" | "retry_after_s"
>;

/** What can be watched. */
export type Subject =
  { game_id: string } | { race_code: string; tables?: true } | { events: true; after?: string };

/** The socket's messages, less the `id` and `reply_to` that pair them up. */
export type ClientMessage =
  | { type: "hello"; token: string | null }
  | { type: "move"; game_id: string; move: string; version: number }
  | ({ type: "watch" | "unwatch" } & Subject)
  | { type: "ping" };

export type ServerMessage =
  | { type: "welcome" | "pong"; server_time: string }
  | { type: "game"; game: Game }
  | { type: "race"; race: Race }
  | { type: "tables"; race_code: string; items: Table[] }
  | { type: "event"; event: Event }
  | { type: "ok" }
  | { type: "error"; error: Trouble };
