// Creates a club four times, the last two with one key: node create-clubs.js URL TOKEN
import { Client } from "pyramid-solitaire-client";

const [url, token] = process.argv.slice(2);
const client = new Client(url, { token });
const ids = [];
for (const idempotencyKey of [undefined, undefined, "message №7", "message №7"]) {
  ids.push((await client.clubs.create("Family", { idempotencyKey })).id);
}
console.log(JSON.stringify(ids));
