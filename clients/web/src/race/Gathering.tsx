import { useEffect, useRef } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { useAddress } from "../browser/address";
import { ActionButton } from "../ui/ActionButton";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { TimeUntil } from "../ui/TimeUntil";
import { quickRace } from "./rivals/starting";
import { RunningScore } from "./Score";
import { Seats } from "./Seats";
import type { Evening } from "./useEvening";
import { leadOf } from "./words";

export function QuickRaceButton({
  race,
  look,
  words,
}: {
  race: Race;
  look?: string;
  words: string;
}) {
  const { route } = useAddress();
  const opponents = race.opponents === "people" ? "people" : "any";
  return (
    <ActionButton
      look={look}
      does={async () => route(await quickRace({ passes: race.passes, opponents }))}
    >
      <Icon name="bolt" />
      {words}
    </ActionButton>
  );
}

function Wait({ race }: { race: Race }) {
  const alone = race.players.length < 2;
  if (!race.countdown_at || (alone && race.opponents === "people"))
    return <>Waiting for a person, for as long as this page is open.</>;
  return (
    <>
      Starting in <TimeUntil moment={race.countdown_at} />.
      {alone && " If nobody comes, you race the computer."}
    </>
  );
}

/** Nobody should be matched with someone who has gone to another page. */
export function useLeavingTheQueue(race: Race): void {
  const waiting = useRef(false);
  waiting.current = race.format === "quick" && race.status === "lobby" && Boolean(race.me);
  // If this fails, the server frees the seat a few seconds later.
  const leave = () => void (waiting.current && races.act(race.code, "leave").catch(() => null));
  useEffect(() => leave, []);
}

/** A quick race's lobby. */
export function Gathering({ evening }: { evening: Evening }) {
  const { race, accept } = evening;
  const { route } = useAddress();
  const patient = race.opponents === "people";
  const swap = () => races.quick({ passes: race.passes, opponents: patient ? "any" : "people" });
  const follow = (now: Race) => (now.code === race.code ? accept(now) : route(`/race/${now.code}`));
  const title = race.series.round > 1 ? "Waiting for your rivals" : "Looking for rivals";
  return (
    <Page title={race.me ? title : "A quick race"} lead={leadOf(race)}>
      <div class="panel">
        <Seats race={race} />
        <p role="status">{race.me ? <Wait race={race} /> : "You have no seat in this race."}</p>
        <div class="actions">
          {!race.me && <QuickRaceButton race={race} look="primary" words="Find a race" />}
          {race.me && race.players.length < 2 && (
            <ActionButton does={() => swap().then(follow)}>
              {patient ? "The computer will do" : "Wait for a person"}
            </ActionButton>
          )}
          {race.me && (
            <ActionButton does={() => races.act(race.code, "leave").then(() => route("/race"))}>
              Leave
            </ActionButton>
          )}
        </div>
      </div>
      <RunningScore evening={evening} />
    </Page>
  );
}
