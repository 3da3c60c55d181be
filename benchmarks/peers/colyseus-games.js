// A game in a Colyseus room. It is sent and answers what our `deal` and `short` moves are.
//
// A move is a request: synchronised state would hold each answer back until the next patch, and the
// benchmark would measure that timer.
import { randomBytes } from "node:crypto";
import { deal, isStuck, isWon, play, view } from "./rules.js";

export function newGame(kind, seed, passes, startedAt = Date.now()) {
  const id = randomBytes(8).toString("hex").slice(1);
  return { ...deal(seed, passes), id, kind, startedAt, endReason: null, elapsedMs: null };
}

export function end(game, reason) {
  game.endReason = reason;
  game.elapsedMs = Date.now() - game.startedAt;
}

export function statusOf({ endReason }) {
  if (!endReason) return "playing";
  return endReason === "cleared" ? "won" : "lost";
}

export function whole(game) {
  return {
    ...view(game),
    id: game.id,
    kind: game.kind,
    status: statusOf(game),
    seed_hash: null,
    revealed: true,
    race_code: null,
    date: null,
    end_reason: game.endReason,
    assisted: false,
    moves: game.moves,
    started_at: new Date(game.startedAt).toISOString(),
    expires_at: new Date(game.startedAt + 86_400_000).toISOString(),
    finished_at: game.endReason && new Date(game.startedAt + game.elapsedMs).toISOString(),
    elapsed_ms: game.elapsedMs,
    difficulty: null,
    offline: false,
  };
}

/** With a store, a move that is made is answered by a promise, kept when it has been committed. */
export function answerMove(store, game, { game_id, move, version }, request) {
  if (game_id !== game?.id) return request.reject("not_found");
  if (game.endReason) return request.reject("game_over");
  if (version !== game.moves) return request.reject("stale_version");
  if (!play(game, move)) return request.reject("illegal_move");
  if (isWon(game)) end(game, "cleared");
  else if (game.kind === "race" && isStuck(game)) end(game, "stuck");
  const answer = game.endReason
    ? whole(game)
    : { version: game.moves, waste_top: game.waste.at(-1) ?? null };
  return store ? store.append(game, move).then(() => answer) : answer;
}
