import { useEffect, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { Refusal } from "../api/refusal";
import { at } from "../browser/address";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Grandstand } from "./Grandstand";
import { Lobby } from "./Lobby";
import { RaceTable } from "./RaceTable";
import { Results } from "./Results";
import { isRacing } from "./racers";
import type { RaceProps } from "./SeatControls";
import { useRace } from "./useRace";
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

function Stages({ race, accept }: RaceProps) {
  // The table stays for a moment after the game ends, so that a win gets its celebration.
  const [lingering, setLingering] = useState(false);
  const racing = isRacing(race);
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
  if (race.status === "cancelled")
    return <NoRace title="Race cancelled" text="This race was called off before it began." />;
  if (race.status === "finished") return <Results race={race} />;
  if (race.status === "lobby" || race.start === "anytime")
    return <Lobby race={race} accept={accept} />;
  return <Grandstand race={race} />;
}

function LiveRace({ code }: { code: string }) {
  const load = useRace(code);
  if (load.value) return <Stages race={load.value} accept={load.accept} />;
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

export default function RacePage() {
  const { code = "" } = useRoute().params;
  return <LiveRace key={code} code={code} />;
}
