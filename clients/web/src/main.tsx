import { render } from "preact";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/page.css";
import "./cards/cards.css";
import { keepCookie, recallPlayer } from "./api/cookie";
import { rereadToken, token } from "./api/token";
import { App } from "./app/App";
import { prepareForOffline } from "./app/offline";
import { enterSubPath } from "./browser/address";
import { keepScrollPositions } from "./browser/entry";
import { followTheme } from "./browser/theme";
import { surviveTranslation } from "./browser/translation";
import { sendKeptGames } from "./game/sessions";
import { takeOfferedKey } from "./settings/deviceLink";

enterSubPath();
takeOfferedKey();
addEventListener("hashchange", takeOfferedKey);
addEventListener("storage", rereadToken);
followTheme();
surviveTranslation();
keepCookie();

function start(): void {
  render(<App />, document.getElementById("app") as HTMLElement);
  keepScrollPositions();
  sendKeptGames();
  prepareForOffline();
}

// Pages would show a player whose storage was wiped as a stranger.
if (token.peek()) start();
else recallPlayer().then(start, start);
