import type { Game, Problem, Race } from "./generated/types.gen";

export type * from "./generated/types.gen";

/** What this client reads of a problem, and all that it knows when no answer came. */
export type Trouble = Pick<
  Problem,
  "code" | "status" | "detail" | "field" | "game" | "retry_after_s"
>;

/** The socket's messages, less the `id` and `reply_to` that pair them up. */
export type ClientMessage =
  | { type: "hello"; token: string | null }
  | { type: "move"; game_id: string; move: string; version: number }
  | { type: "watch" | "unwatch"; game_id: string }
  | { type: "watch" | "unwatch"; race_code: string }
  | { type: "ping" };

export type ServerMessage =
  | { type: "welcome" | "pong"; server_time: string }
  | { type: "game"; game: Game }
  | { type: "race"; race: Race }
  | { type: "ok" }
  | { type: "error"; error: Trouble };
