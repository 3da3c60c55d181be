import { useEffect, useRef } from "preact/hooks";
import { useRoute } from "preact-iso";
import { nullIfMissing } from "pyramid-solitaire-client";
import { clubs, me } from "../api/client";
import { token } from "../api/token";
import { at } from "../browser/address";
import { calls } from "../news/feed";
import { Empty } from "../ui/Empty";
import { counted, quoted } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import { ClubRaces } from "./ClubRaces";
import { Members } from "./Members";
import { Points } from "./Points";
import { Invitation, Running } from "./Running";
import "../race/race.css";

/** No event tells of a new member, and whoever has just sent the link is waiting for one. */
const REFRESH_MS = 10_000;

async function loadClub(id: string) {
  const club = token.peek() ? await clubs.get(id).catch(nullIfMissing) : null;
  return club && { club, viewerId: (await me.get()).id, loadedAt: performance.now() };
}

export default function ClubPage() {
  const { id = "" } = useRoute().params;
  const load = useLoad(() => loadClub(id), [id]);
  const shown = useRef(load.value);
  if (load.value !== undefined || shown.current?.club.id !== id) shown.current = load.value;
  useEffect(() => {
    const timer = setInterval(() => document.hidden || load.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  useEffect(() => void (shown.current && load.reload()), [calls.value.at(-1)]);

  if (!shown.current)
    return (
      <Page title="Club">
        <Loaded load={load}>
          {() => (
            <Empty text="There is no such club, or you are not in it. Joining takes its invitation link.">
              <a class="button primary" href={at("/clubs")}>
                Your clubs
              </a>
            </Empty>
          )}
        </Loaded>
      </Page>
    );
  const inside = { ...shown.current, reload: load.reload };
  const { club } = inside;
  const alone = club.member_count === 1;
  const standing = { owner: "you own it", admin: "you are an admin", member: "" }[club.role];
  return (
    <Page
      title={quoted(club.name)}
      lead={[counted(club.member_count, "member"), standing].filter(Boolean).join(" · ")}
      wide
    >
      <div class="columns" key={club.id}>
        <div class="stack">
          {alone && <Invitation {...inside} />}
          <ClubRaces {...inside} />
          <Points {...inside} />
        </div>
        <div class="stack">
          <Members {...inside} />
          {!alone && <Invitation {...inside} />}
          <Running {...inside} />
        </div>
      </div>
    </Page>
  );
}
