// A peer's games in Postgres, at the least cost: one narrow table with one index, and one prepared
// statement for all that came while the last was committing.
import pg from "pg";
import { isWon } from "./rules.js";

const TABLE = `
  CREATE TABLE IF NOT EXISTS peer_games (
    id text COLLATE "C" PRIMARY KEY, seed text, passes text, version smallint DEFAULT 0,
    log text DEFAULT '', won boolean DEFAULT false
  ) WITH (fillfactor = 70);
  CREATE TABLE IF NOT EXISTS peer_races (id text COLLATE "C" PRIMARY KEY, results json);
  SET enable_seqscan = off;
  SET plan_cache_mode = force_generic_plan`;
const WRITE = `
  WITH dealt AS (
    INSERT INTO peer_games (id, seed, passes)
    SELECT * FROM json_to_recordset($1) AS dealt (id text, seed text, passes text)
  )
  UPDATE peer_games SET log = log || entry, version = moved.version, won = moved.won
  FROM json_to_recordset($2) AS moved (id text, version int, entry text, won boolean), LATERAL (
    SELECT ctid FROM peer_games WHERE id = moved.id AND version = moved.version - 1 LIMIT 1
  ) AS found
  WHERE peer_games.ctid = found.ctid`;
const FINISH = "INSERT INTO peer_races VALUES ($1, $2)";

export async function openStore(url) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(TABLE);
  // On their own connection, so that no move waits for them.
  const results = new pg.Pool({ connectionString: url, max: 1, idleTimeoutMillis: 0 });
  let gathering = null;
  let last = Promise.resolve();

  function batch() {
    if (!gathering) {
      const next = { dealt: [], moved: [] };
      gathering = next;
      last = last.then(() => new Promise(setImmediate)).then(() => commit(next));
    }
    return gathering;
  }

  async function commit({ dealt, moved }) {
    gathering = null;
    const values = [JSON.stringify(dealt), JSON.stringify(moved)];
    const { rowCount } = await client.query({ name: "write", text: WRITE, values });
    if (rowCount !== moved.length) throw new Error("A game was not stored as it was held");
  }

  return {
    add({ id, seed, passes }) {
      batch().dealt.push({ id, seed, passes });
      return last;
    },
    append(game, move) {
      const entry = `${move} ${Date.now() - game.startedAt},`;
      batch().moved.push({ id: game.id, version: game.moves, entry, won: isWon(game) });
      return last;
    },
    finish: (id, ranking) =>
      results.query({ name: "finish", text: FINISH, values: [id, JSON.stringify(ranking)] }),
  };
}
