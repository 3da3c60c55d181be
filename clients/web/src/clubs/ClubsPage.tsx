import { useState } from "preact/hooks";
import type { Club } from "pyramid-solitaire-client";
import { clubs } from "../api/client";
import { useAddress, withSubPath } from "../browser/address";
import { useNameField } from "../race/useNameField";
import { Empty } from "../ui/Empty";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { pluralize } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { useCreate } from "../ui/useCreate";
import { InvitationField } from "./InvitationField";
import { clubPath } from "./paths";
import { useOwnClubs } from "./useOwnClubs";

function OwnClubs({ own }: { own: Club[] }) {
  if (!own.length)
    return (
      <Empty
        cards={["QH", "KC", "JD"]}
        text="You are in no club yet. Start one, or ask for a club’s link."
      />
    );
  return (
    <ul class="rows" aria-label="Your clubs">
      {own.map(({ id, name, role, member_count }) => (
        <li key={id}>
          <span class="row-main">
            <a class="truncated" href={withSubPath(clubPath(id))}>
              <bdi>{name}</bdi>
            </a>
            <span class="muted">{pluralize(member_count, "member")}</span>
          </span>
          {role !== "member" && <span class="tag">{role}</span>}
        </li>
      ))}
    </ul>
  );
}

function NewClub() {
  const { route } = useAddress();
  const [name, setName] = useState("");
  const ownName = useNameField();
  const action = useAction();
  const createClub = useCreate(clubs.create);
  async function create() {
    await ownName.save();
    route(clubPath((await createClub(name)).id));
  }
  return (
    <form class="panel" onSubmit={preventingDefault(() => action.run(create))}>
      <h2>Start a club</h2>
      <TextField
        label="Club’s name"
        placeholder="Third floor"
        required
        value={name}
        onChange={setName}
      />
      {ownName.field}
      <ErrorMessage error={action.error} />
      <button type="submit" class="button primary" aria-disabled={action.busy}>
        Start the club
      </button>
    </form>
  );
}

export default function ClubsPage() {
  const load = useOwnClubs();
  return (
    <Page
      title="Clubs"
      subtitle="Your office, family or class, with races and leaderboards of its own."
      wide
    >
      <div class="columns">
        <div class="panel">
          <h2>Your clubs</h2>
          <Loaded load={load}>{(own) => <OwnClubs own={own} />}</Loaded>
        </div>
        <div class="stack">
          <NewClub />
          <div class="panel">
            <h2>Got an invitation?</h2>
            <InvitationField />
          </div>
        </div>
      </div>
    </Page>
  );
}
