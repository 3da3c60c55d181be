import { useState } from "preact/hooks";
import type { Member } from "pyramid-solitaire-client";
import { clubs } from "../api/client";
import { ActionButton } from "../ui/ActionButton";
import { Confirm } from "../ui/Confirm";
import { Failure } from "../ui/Failure";
import { TextField } from "../ui/fields";
import { localDay, quoted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { namesakeTag, PlayerName } from "../ui/PlayerName";
import { Sheet } from "../ui/Sheet";
import { ShowMore } from "../ui/ShowMore";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useFresh } from "../ui/useFresh";
import { allOf, type Inside } from "./inside";

const SHOWN = 20;

interface SheetProps extends Inside {
  member: Member;
  name: string;
  onClose(): void;
}

function MemberSheet({ club, reload, member: { player, role }, name, onClose }: SheetProps) {
  const [step, setStep] = useState<"choosing" | "handing over" | "removed">("choosing");
  const action = useAction();
  const button = (words: string, task: () => Promise<unknown>, look = "") => (
    <button
      type="button"
      class={`button ${look}`}
      aria-disabled={action.busy}
      onClick={() => action.run(() => task().finally(reload))}
    >
      {words}
    </button>
  );
  const setRole = (to: Member["role"]) => () => clubs.setRole(club.id, player.id, to).then(onClose);
  const andSay = (news: string) => () => {
    onClose();
    showToast(news);
  };

  if (step === "handing over")
    return (
      <Confirm
        title={`Hand the club to ${name}?`}
        yes="Hand it over"
        no="Keep it"
        onYes={() => clubs.setRole(club.id, player.id, "owner").then(reload)}
        onClose={onClose}
      >
        You become an admin. Only they can give it back.
      </Confirm>
    );
  if (step === "removed")
    return (
      <Sheet key="removed" title={`${name} is removed`} onClose={onClose}>
        <p>
          With the invitation link, they could come back as a new guest. A new link stops that, and
          the members stay.
        </p>
        <Failure error={action.error} />
        {button(
          "Replace the invitation",
          () => clubs.replaceInvite(club.id).then(andSay("The old link no longer works.")),
          "primary",
        )}
        {button("Keep the link", async () => onClose())}
      </Sheet>
    );
  return (
    <Sheet title={name} onClose={onClose}>
      <Failure error={action.error} />
      {club.role === "owner" && (
        <>
          {role === "member"
            ? button("Make admin", setRole("admin"))
            : button("Make an ordinary member", setRole("member"))}
          <p class="soft">Admins invite, rename the club, and remove ordinary members.</p>
          {button("Hand the club over", async () => setStep("handing over"))}
        </>
      )}
      {button(
        "Remove",
        () => clubs.remove(club.id, player.id).then(() => setStep("removed")),
        "danger",
      )}
      <p class="soft">
        A removed member leaves the club’s boards and races, and can’t rejoin until an admin allows
        it.
      </p>
    </Sheet>
  );
}

function Barred({ club, loadedAt, reload }: Inside) {
  const barred = useFresh(() => allOf((query) => clubs.bars(club.id, query)), [loadedAt]) ?? [];
  if (!barred.length) return null;
  return (
    <details>
      <summary>Removed ({barred.length})</summary>
      <ul class="rows" aria-label="Removed">
        {barred.map((player) => (
          <li key={player.id}>
            <span class="who">
              <PlayerName player={player} among={barred} linked />
            </span>
            <ActionButton
              look="small"
              label={`Let back in: ${player.name}`}
              does={async () => {
                await clubs.liftBar(club.id, player.id);
                showToast(`${quoted(player.name)} can join again, with the invitation link.`);
                reload();
              }}
            >
              Let back in
            </ActionButton>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Members(inside: Inside) {
  const { club, viewerId, loadedAt } = inside;
  const members = useFresh(() => allOf((query) => clubs.members(club.id, query)), [loadedAt]) ?? [];
  const [open, setOpen] = useState<{ member: Member; name: string } | null>(null);
  const [sought, setSought] = useState("");
  const [most, setMost] = useState(SHOWN);
  const players = members.map(({ player }) => player);
  const found = members.filter(({ player }) =>
    player.name.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const mayManage = ({ role }: Member) =>
    club.role === "owner" ? role !== "owner" : club.role === "admin" && role === "member";
  return (
    <section class="panel" aria-label="Members">
      <h2>Members</h2>
      {members.length > SHOWN && (
        <TextField label="Find a member" value={sought} onChange={setSought} />
      )}
      <ul class="rows" aria-label="Members" hidden={!found.length}>
        {found.slice(0, most).map((member) => {
          const { player, role } = member;
          const name = [quoted(player.name), namesakeTag(player, players)].join(" ").trim();
          return (
            <li key={player.id}>
              <span class="who">
                <PlayerName player={player} among={players} mine={player.id === viewerId} linked>
                  {role !== "member" && <span class="tag">{role}</span>}
                </PlayerName>
                <span class="soft">since {localDay(member.joined_at)}</span>
              </span>
              {mayManage(member) && (
                <button
                  type="button"
                  class="icon-button"
                  aria-label={`Manage ${player.name}`}
                  onClick={() => setOpen({ member, name })}
                >
                  <Icon name="options" />
                </button>
              )}
            </li>
          );
        })}
      </ul>
      {sought && !found.length && <p class="soft">No member’s name has that in it.</p>}
      <ShowMore more={found.length > most ? () => setMost(most + 5 * SHOWN) : null} error={null} />
      {club.role !== "member" && <Barred {...inside} />}
      {open && <MemberSheet {...inside} {...open} onClose={() => setOpen(null)} />}
    </section>
  );
}
