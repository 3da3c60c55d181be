import type { Race, RacePage } from "pyramid-solitaire-client";
import { me, races } from "../../api/client";
import { token } from "../../api/token";
import { withSubPath } from "../../browser/address";
import { describePasses } from "../../game/passes";
import { notifications } from "../../notifications/feed";
import { listNames, localDateTime, localDay, ordinal, pluralize } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { duplicateNameTag, labelledName } from "../../ui/PlayerName";
import { ShowMore } from "../../ui/ShowMore";
import { useLoad } from "../../ui/useLoad";
import { usePaged } from "../../ui/usePaged";
import { acceptsPlayers, hasOnlyRecordedRivals, isDone, isRacing } from "../racers";
import { roundLabel } from "../text";

const PAGE_SIZE = 8;
const MAX_OPEN_RACES = 50;

function nameOf({ title, players, me, club_id, code }: Race): string {
  // Do not list a club race's racers: the club may have removed some of them.
  if (club_id) return title ?? `Club race ${code}`;
  const rivals = players
    .filter(({ id }) => id !== me?.id)
    .map((racer) => ({
      name: [labelledName(racer), duplicateNameTag(racer, players)].join(" ").trim(),
    }));
  return title ?? (rivals.length ? listNames(rivals) : me ? "Just you" : "No racers");
}

/** Whose turn it is, or the viewer's result. */
function statusLabel(race: Race): string {
  const { me, status } = race;
  if (status === "cancelled") return "cancelled";
  if (status === "finished") {
    if (me?.id === race.winner_id && me.rank === 1) return "won";
    return me?.rank && (race.winner_id || hasOnlyRecordedRivals(race))
      ? ordinal(me.rank)
      : "finished";
  }
  if (isRacing(race) || (race.start === "anytime" && race.can_start)) return "your turn";
  if (status === "lobby") return "in the lobby";
  if (race.start === "together") return "under way";
  if (!me && acceptsPlayers(race)) return "open to join";
  return race.players.every(isDone) ? "all have played" : "their turn";
}

function Row({ race }: { race: Race }) {
  const finished = race.status === "finished";
  const state = statusLabel(race);
  const facts = [
    race.scheduled_for && race.countdown_at
      ? localDateTime(race.countdown_at)
      : localDay(race.created_at),
    roundLabel(race),
    describePasses(race.passes),
    pluralize(race.players.length, "racer"),
  ];
  return (
    <li>
      <span class="row-main">
        <a class="truncated" href={withSubPath(`/race/${race.code}${finished ? "/result" : ""}`)}>
          {nameOf(race)}
        </a>
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
      </span>
      <span class={state === "your turn" || state === "won" ? "score good" : "muted"}>{state}</span>
    </li>
  );
}

interface ListProps {
  label: string;
  above?: Race[];
  first: RacePage;
  fetchPage(cursor: string): Promise<RacePage>;
}

export function RaceList({ label, above = [], first, fetchPage }: ListProps) {
  const { items, ...paging } = usePaged(first, fetchPage, label);
  const below = items.filter(({ code }) => above.every((race) => race.code !== code));
  return (
    <>
      <ul class="rows" aria-label={label}>
        {[...above, ...below].map((race) => (
          <Row key={race.code} race={race} />
        ))}
      </ul>
      <ShowMore {...paging} />
    </>
  );
}

const finishedRaces = (cursor?: string) =>
  me.races({ status: "finished", limit: PAGE_SIZE, cursor });

/** Open races come first, however old they are. */
async function ownRaces() {
  if (!token.peek()) return null;
  const statuses = ["countdown", "running", "lobby"] as const;
  const [finished, ...pages] = await Promise.all([
    finishedRaces(),
    ...statuses.map((status) => me.races({ status, limit: MAX_OPEN_RACES })),
  ]);
  const open = [
    ...new Map(pages.flatMap(({ items }) => items).map((race) => [race.code, race])).values(),
  ];
  return open.length || finished.items.length ? { open, finished } : null;
}

export function OwnRaces() {
  const latest = notifications.value.findLast(({ type }) => type.startsWith("race_"));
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
              fetchPage={finishedRaces}
            />
          ) : (
            <p class="muted">None yet. Start one and send the link: friends need no account.</p>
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
      <RaceList label="Listed races" first={first} fetchPage={listed} />
    </div>
  );
}
