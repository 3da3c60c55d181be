import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { NotFound } from "../app/ErrorPages";
import { Page } from "../ui/Page";
import { ClubPanels, ClubSearch } from "./Clubs";
import { GamePanels, HeldGames } from "./Games";
import { Log } from "./Log";
import { PlayerPanels, PlayerSearch } from "./Players";
import { adminUrl } from "./parts";
import { Races } from "./Races";
import { Reports } from "./Reports";
import { SignIn } from "./SignIn";
import { Status } from "./Status";
import { signedIn } from "./session";
import "./admin.css";

interface Section {
  name: string;
  List: ComponentType;
  One?: ComponentType<{ id: string }>;
}

const SECTIONS = new Map<string, Section>([
  ["", { name: "Status", List: Status }],
  ["reports", { name: "Reports", List: Reports }],
  ["games", { name: "Games", List: HeldGames, One: GamePanels }],
  ["players", { name: "Players", List: PlayerSearch, One: PlayerPanels }],
  ["races", { name: "Races", List: Races }],
  ["clubs", { name: "Clubs", List: ClubSearch, One: ClubPanels }],
  ["log", { name: "Log", List: Log }],
]);

const linkInUrl = () => (location.hash.startsWith("#oplink_") ? location.hash.slice(1) : "");

/** The secret of a sign-in link, and a function that takes it out of the URL. */
function useSignInLink(): [string, () => void] {
  const [link, setLink] = useState(linkInUrl);
  useEffect(() => {
    const read = () => setLink(linkInUrl());
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  function forget() {
    history.replaceState(null, "", location.pathname + location.search);
    setLink("");
  }
  return [link, forget];
}

export default function AdminPage() {
  const { section: current = "", id } = useRoute().params;
  const [link, forgetLink] = useSignInLink();
  const section = SECTIONS.get(current);
  // The server forbids framing this page, but a page that may be framed could navigate to it.
  if (!section || (id && !section.One) || top !== self) return <NotFound />;
  if (link || !signedIn.value) return <SignIn key={link} link={link} onDone={forgetLink} />;
  return (
    <div class="admin">
      <Page title="Console">
        <nav class="segments" aria-label="Console">
          {[...SECTIONS].map(([path, { name }]) => (
            <a
              key={path}
              href={adminUrl(path)}
              aria-current={path === current ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        {id && section.One ? <section.One key={id} id={id} /> : <section.List />}
      </Page>
    </div>
  );
}
