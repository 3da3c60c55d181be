import { useEffect, useRef } from "preact/hooks";
import { useRoute } from "preact-iso";
import { nullIfMissing } from "pyramid-solitaire-client";
import { clubs, me } from "../api/client";
import { token } from "../api/token";
import { withSubPath } from "../browser/address";
import { notifications } from "../notifications/feed";
import { Empty } from "../ui/Empty";
import { isolateName, pluralize } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import { ClubRaces } from "./ClubRaces";
import { Invitation, Management } from "./Management";
import { Members } from "./Members";
import { Points } from "./Points";
import "../race/race.css";

/** The page polls, because no event announces a new member. */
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
  useEffect(() => void (shown.current && load.reload()), [notifications.value.at(-1)]);

  if (!shown.current)
    return (
      <Page title="Club">
        <Loaded load={load}>
          {() => (
            <Empty text="There is no such club, or you are not in it. To join a club, you need its invitation link.">
              <a class="button primary" href={withSubPath("/clubs")}>
                Your clubs
              </a>
            </Empty>
          )}
        </Loaded>
      </Page>
    );
  const clubProps = { ...shown.current, reload: load.reload };
  const { club } = clubProps;
  const alone = club.member_count === 1;
  const roleText = { owner: "you own it", admin: "you are an admin", member: "" }[club.role];
  return (
    <Page
      title={isolateName(club.name)}
      subtitle={[pluralize(club.member_count, "member"), roleText].filter(Boolean).join(" · ")}
      wide
    >
      <div class="columns" key={club.id}>
        <div class="stack">
          {alone && <Invitation {...clubProps} />}
          <ClubRaces {...clubProps} />
          <Points {...clubProps} />
        </div>
        <div class="stack">
          <Members {...clubProps} />
          {!alone && <Invitation {...clubProps} />}
          <Management {...clubProps} />
        </div>
      </div>
    </Page>
  );
}
