import type { Race, RacePage } from "pyramid-solitaire-client";
import { me, races } from "../../api/client";
import { token } from "../../api/token";
import { at } from "../../browser/address";
import { passesInWords } from "../../game/passes";
import { calls } from "../../news/feed";
import { counted, localDay, localTime, ordinal, someNames } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { labelledName, namesakeTag } from "../../ui/PlayerName";
import { ShowMore } from "../../ui/ShowMore";
import { useLoad } from "../../ui/useLoad";
import { usePaged } from "../../ui/usePaged";
import { isAlone, isDone, isRacing, takesPlayers } from "../racers";
import { roundOf } from "../words";

const PAGE = 8;
const MOST_OPEN = 50;

function nameOf({ title, players, me, club_id, code }: Race): string {
  // Its racers' names could be those of people whom the club has removed.
  if (club_id) return title ?? `Club race ${code}`;
  const rivals = players
    .filter(({ id }) => id !== me?.id)
    .map((one) => ({ name: [labelledName(one), namesakeTag(one, players)].join(" ").trim() }));
  return title ?? (rivals.length ? someNames(rivals) : me ? "Just you" : "No racers");
}

/** Whose turn it is, or how it went. */
function stateOf(race: Race): string {
  const { me, status } = race;
  if (status === "cancelled") return "called off";
  if (status === "finished") {
    if (me?.id === race.winner_id && me.rank === 1) return "won";
    return me?.rank && (race.winner_id || isAlone(race)) ? ordinal(me.rank) : "finished";
  }
  if (isRacing(race) || (race.start === "anytime" && race.can_start)) return "your turn";
  if (status === "lobby") return "in the lobby";
  if (race.start === "together") return "under way";
  if (!me && takesPlayers(race)) return "open to join";
  return race.players.every(isDone) ? "all have played" : "their turn";
}

function Row({ race }: { race: Race }) {
  const finished = race.status === "finished";
  const state = stateOf(race);
  const facts = [
    race.scheduled_for && race.countdown_at
      ? localTime(race.countdown_at)
      : localDay(race.created_at),
    roundOf(race),
    passesInWords(race.passes),
    counted(race.players.length, "racer"),
  ];
  return (
    <li>
      <span class="who">
        <a class="clipped" href={at(`/race/${race.code}${finished ? "/result" : ""}`)}>
          {nameOf(race)}
        </a>
        <span class="soft">{facts.filter(Boolean).join(" · ")}</span>
      </span>
      <span class={state === "your turn" || state === "won" ? "score good" : "soft"}>{state}</span>
    </li>
  );
}

interface ListProps {
  label: string;
  above?: Race[];
  first: RacePage;
  pageAfter(cursor: string): Promise<RacePage>;
}

export function RaceList({ label, above = [], first, pageAfter }: ListProps) {
  const { items, ...end } = usePaged(first, pageAfter, label);
  const below = items.filter(({ code }) => above.every((race) => race.code !== code));
  return (
    <>
      <ul class="rows" aria-label={label}>
        {[...above, ...below].map((race) => (
          <Row key={race.code} race={race} />
        ))}
      </ul>
      <ShowMore {...end} />
    </>
  );
}

const finishedRaces = (cursor?: string) => me.races({ status: "finished", limit: PAGE, cursor });

/** Open races come first, however old they are. */
async function ownRaces() {
  if (!token.peek()) return null;
  const statuses = ["countdown", "running", "lobby"] as const;
  const [finished, ...pages] = await Promise.all([
    finishedRaces(),
    ...statuses.map((status) => me.races({ status, limit: MOST_OPEN })),
  ]);
  const open = [
    ...new Map(pages.flatMap(({ items }) => items).map((race) => [race.code, race])).values(),
  ];
  return open.length || finished.items.length ? { open, finished } : null;
}

export function OwnRaces() {
  const latest = calls.value.findLast(({ type }) => type.startsWith("race_"));
  const load = useLoad(ownRaces, [latest]);
  return (
    <section class="panel" aria-label="Your races">
      <h2>Your races</h2>
      <Loaded load={load}>
        {(own) =>
          own ? (
            <RaceList
              label="Your races"
              above={own.open}
              first={own.finished}
              pageAfter={finishedRaces}
            />
          ) : (
            <p class="soft">None yet. Start one and send the link: friends need no account.</p>
          )
        }
      </Loaded>
    </section>
  );
}

const listed = (cursor?: string) => races.listed({ limit: 8, cursor });

export function ListedRaces() {
  const first = useLoad(() => listed(), []).value;
  if (!first?.items.length) return null;
  return (
    <div class="panel">
      <h2>Open to everyone</h2>
      <RaceList label="Listed races" first={first} pageAfter={listed} />
    </div>
  );
}
