// Connects an app that a player first denies and then approves: node connect-app.js URL TOKEN
import { Client, connect } from "pyramid-solitaire-client";

const [url, token] = process.argv.slice(2);
const { appRequests } = new Client(url, { token });
const app = new Client(url);
const ask = (answer) =>
  connect(app, {
    appName: "Zoë's bot & co",
    scope: "play",
    onCode: (code) => answer(code.user_code),
  });

const denied = await ask(appRequests.deny).catch((error) => error.code);
const player = await ask(appRequests.approve);
const race = await app.races.create();
console.log(JSON.stringify({ denied, player: player.id, host: race.host_id }));
