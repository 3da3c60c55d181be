import { useEffect, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { type Race, Refusal } from "pyramid-solitaire-client";
import { me, races } from "../api/client";
import { token } from "../api/token";
import { at } from "../browser/address";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import { Gathering, useLeavingTheQueue } from "./Gathering";
import { Grandstand } from "./Grandstand";
import { NameTools } from "./host/NameTools";
import { Lobby } from "./Lobby";
import { RaceTable } from "./RaceTable";
import { Results } from "./Results";
import { isRacing } from "./racers";
import { wayToCurrentRound } from "./rounds";
import { Overlay, Screen } from "./screen/Screen";
import { type Arrival, type Evening, type Following, useEvening } from "./useEvening";
import "./race.css";
import "./lanes.css";

function NoRace({ title, text }: { title: string; text: string }) {
  return (
    <Page title={title}>
      <Empty text={text}>
        <a class="button primary" href={at("/race")}>
          Start or join a race
        </a>
      </Empty>
    </Page>
  );
}

const whyCancelled = ({ players }: Race) =>
  players.some(({ rank, racer_type }) => rank && racer_type === "player")
    ? "The operator called this race off. It counts for no board or rating."
    : "This race was called off before it began.";

function Stages({ evening, pinned }: { evening: Evening; pinned: boolean }) {
  const { race } = evening;
  // The table stays for a moment after the game ends, so that a win gets its celebration.
  const [lingering, setLingering] = useState(false);
  const racing = isRacing(race);
  useLeavingTheQueue(race);
  const gameId = racing || lingering ? race.me?.game_id : null;
  useEffect(() => void (racing && setLingering(true)), [racing]);

  // A button that had the focus may be gone; a screen reader then starts again at the heading.
  const stage = [Boolean(gameId), race.status === "finished", Boolean(race.me)].join();
  useEffect(() => {
    if (document.activeElement !== document.body) return;
    const heading = document.querySelector<HTMLElement>(".page-title h1");
    heading?.focus();
  }, [stage]);

  if (gameId) return <RaceTable race={race} gameId={gameId} onDone={() => setLingering(false)} />;
  if (race.status === "finished") return <Results evening={evening} pinned={pinned} />;
  if (race.status === "lobby" && race.format === "quick") return <Gathering evening={evening} />;
  if (race.status === "lobby" || race.start === "anytime") return <Lobby evening={evening} />;
  return <Grandstand evening={evening} />;
}

const FOLLOWING: Record<string, Following> = {
  screen: "as an audience",
  overlay: "as an audience",
  result: "never",
};

function LiveRace({ arrival, view }: { arrival: Arrival; view: string }) {
  const evening = useEvening(arrival, FOLLOWING[view] ?? "as a racer");
  const { race } = evening;
  if (view === "overlay") return <Overlay evening={evening} />;
  if (race.status === "cancelled" && race.format === "quick")
    return (
      <NoRace title="No longer waiting" text="Everyone left this race, or lost their connection." />
    );
  if (race.status === "cancelled")
    return <NoRace title="Race cancelled" text={whyCancelled(race)} />;
  return (
    <NameTools evening={evening}>
      {view === "screen" ? (
        <Screen evening={evening} />
      ) : (
        <Stages key={race.code} evening={evening} pinned={view === "result"} />
      )}
    </NameTools>
  );
}

async function arrive(code: string, view: string): Promise<Arrival> {
  const [way, viewer] = await Promise.all([
    view === "result" ? Promise.all([races.get(code)]) : wayToCurrentRound(code),
    token.peek() ? me.get() : null,
  ]);
  return { way, viewerId: viewer?.id ?? null };
}

/** `/race/{code}`, and its `/result`, `/screen` and `/overlay`. */
export default function RacePage() {
  const { params } = useRoute();
  const { code = "" } = params;
  // The last word of a link comes with the full stop or bracket of the sentence around it.
  const view = /^[a-z]*/.exec(params.view?.toLowerCase() ?? "")?.[0] ?? "";
  const load = useLoad(() => arrive(code, view), [code, view]);
  if (load.value) return <LiveRace key={code + view} arrival={load.value} view={view} />;
  if (load.error instanceof Refusal && !load.error.passing) {
    return (
      <NoRace title="No such race" text="Check the code, or ask your friend for the link again." />
    );
  }
  return (
    <Page title="Race">
      <Loaded load={load}>{() => null}</Loaded>
    </Page>
  );
}
