import { render } from "preact";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/page.css";
import "./cards/cards.css";
import { rereadToken } from "./api/token";
import { App } from "./app/App";
import { enterSubPath } from "./browser/address";
import { followTheme } from "./browser/theme";
import { takeOfferedKey } from "./settings/deviceLink";

enterSubPath();
takeOfferedKey();
addEventListener("hashchange", takeOfferedKey);
addEventListener("storage", rereadToken);
followTheme();
render(<App />, document.getElementById("app") as HTMLElement);
