import { useRoute } from "preact-iso";
import { type ClubInvitation, Refusal } from "pyramid-solitaire-client";
import { clubs } from "../api/client";
import { at, useAddress } from "../browser/address";
import { Fan } from "../cards/Fan";
import { useRacerName } from "../race/useRacerName";
import { Empty } from "../ui/Empty";
import { Failure, inWords } from "../ui/Failure";
import { submitting } from "../ui/fields";
import { counted, quoted } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { clubPath } from "./paths";

function Invited({ invite, to }: { invite: string; to: ClubInvitation }) {
  const { route } = useAddress();
  const name = useRacerName();
  const action = useAction();
  async function join() {
    await name.save();
    route(clubPath((await clubs.join(invite)).id), true);
  }
  const members = counted(to.member_count, "member");
  if (to.club_id)
    return (
      <Page title={quoted(to.name)} lead={`A club with ${members}.`}>
        <Empty cards={["QH", "KC", "JD"]} text="You are in this club already.">
          <a class="button primary" href={at(clubPath(to.club_id))}>
            Go to the club
          </a>
        </Empty>
      </Page>
    );
  return (
    <Page title={quoted(to.name)} lead={`You’re invited to this club. It has ${members}.`}>
      <form class="panel" onSubmit={submitting(() => action.run(join))}>
        <Fan cards={["QH", "KC", "JD"]} />
        <p>
          Members race each other at Pyramid solitaire, and have leaderboards of their own. They
          will see your name and your results. Nobody needs an account.{" "}
          <a href={at("/rules")}>How to play</a>
        </p>
        {name.field}
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Join the club
        </button>
      </form>
    </Page>
  );
}

/** Opening it joins nothing, so a chat app's preview or a curious tap does no harm. */
export default function JoinPage() {
  const { invite = "" } = useRoute().params;
  const load = useLoad(() => clubs.invitation(invite), [invite]);
  if (load.value) return <Invited invite={invite} to={load.value} />;
  return (
    <Page title="Club invitation">
      {load.error instanceof Refusal && !load.error.passing ? (
        <Empty text={inWords(load.error)}>
          <a class="button primary" href={at("/clubs")}>
            Your clubs
          </a>
        </Empty>
      ) : (
        <Loaded load={load}>{() => null}</Loaded>
      )}
    </Page>
  );
}
