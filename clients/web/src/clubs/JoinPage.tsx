import { useEffect } from "preact/hooks";
import { useRoute } from "preact-iso";
import { type ClubInvitation, Refusal } from "pyramid-solitaire-client";
import { clubs, races } from "../api/client";
import { useAddress, withSubPath } from "../browser/address";
import { Fan } from "../cards/Fan";
import { mayStartRace } from "../notifications/startSignal";
import { parseRaceCode } from "../race/code";
import { acceptsPlayers, hasFreeSeat } from "../race/racers";
import { fetchRoundsToCurrent } from "../race/rounds";
import { useNameField } from "../race/useNameField";
import { Empty } from "../ui/Empty";
import { describeError, ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault } from "../ui/fields";
import { isolateName, pluralize } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { clubPath } from "./paths";

/** Joins the race's current round if that is open. If it isn't, the race's page says why. */
async function takeSeat(code: string, clubId: string): Promise<void> {
  const race = (await fetchRoundsToCurrent(code)).at(-1);
  if (race?.club_id === clubId && acceptsPlayers(race) && hasFreeSeat(race) && !race.locked)
    await mayStartRace(races.act(race.code, "join"));
}

function JoinClub({ invite, invitation }: { invite: string; invitation: ClubInvitation }) {
  const { route } = useAddress();
  const raceCode = parseRaceCode(useRoute().query.race ?? "");
  const name = useNameField();
  const action = useAction();
  async function join() {
    await name.save();
    const { id } = await clubs.join(invite);
    if (raceCode) await takeSeat(raceCode, id).catch(showToast);
    route(raceCode ? `/race/${raceCode}` : clubPath(id), true);
  }
  const skipsToRace = Boolean(invitation.club_id && raceCode);
  useEffect(() => void (skipsToRace && route(`/race/${raceCode}`, true)), [skipsToRace]);
  if (skipsToRace) return null;
  const members = pluralize(invitation.member_count, "member");
  if (invitation.club_id)
    return (
      <Page title={isolateName(invitation.name)} subtitle={`A club with ${members}.`}>
        <Empty cards={["QH", "KC", "JD"]} text="You are in this club already.">
          <a class="button primary" href={withSubPath(clubPath(invitation.club_id))}>
            Go to the club
          </a>
        </Empty>
      </Page>
    );
  return (
    <Page
      title={isolateName(invitation.name)}
      subtitle={`You’re invited to this club. It has ${members}.`}
    >
      <form class="panel" onSubmit={preventingDefault(() => action.run(join))}>
        <Fan cards={["QH", "KC", "JD"]} />
        <p>
          Members race each other at Pyramid solitaire, and have leaderboards of their own. They
          will see your name and your results. Nobody needs an account.{" "}
          <a href={withSubPath("/rules")}>How to play</a>
        </p>
        {name.field}
        <ErrorMessage error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          {raceCode ? "Join the club and the race" : "Join the club"}
        </button>
      </form>
    </Page>
  );
}

/** Joining needs a button press, so that a link preview or a stray tap joins nothing. */
export default function JoinPage() {
  const { invite = "" } = useRoute().params;
  const load = useLoad(() => clubs.invitation(invite), [invite]);
  if (load.value) return <JoinClub invite={invite} invitation={load.value} />;
  return (
    <Page title="Club invitation">
      {load.error instanceof Refusal && !load.error.passing ? (
        <Empty text={describeError(load.error)}>
          <a class="button primary" href={withSubPath("/clubs")}>
            Your clubs
          </a>
        </Empty>
      ) : (
        <Loaded load={load}>{() => null}</Loaded>
      )}
    </Page>
  );
}
