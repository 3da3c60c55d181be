import { useState } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { ActionButton } from "../ui/ActionButton";
import { Switch } from "../ui/fields";
import { PlayerName } from "../ui/PlayerName";
import { QrCode } from "../ui/QrCode";
import { CopyField, LocalLinkNote, ShareButton } from "../ui/Share";
import { hasFreeSeat } from "./racers";
import { useOnlinePlayers } from "./useOnlinePlayers";
import type { Room } from "./useRoom";
import { useRoomLink } from "./useRoomLink";

function InviteList({ race }: { race: Race }) {
  const [invitedIds, setInvitedIds] = useState<string[]>([]);
  const unseated = useOnlinePlayers().filter(
    ({ id, bot }) => (race.allow_bots || !bot) && race.players.every((racer) => racer.id !== id),
  );
  const invite = (id: string) =>
    races.invite(race.code, id).then(() => setInvitedIds([...invitedIds, id]));
  return (
    <ul class="rows" aria-label="Online now" hidden={!unseated.length}>
      {unseated.map((player) => (
        <li key={player.id}>
          <span class="row-main">
            <PlayerName player={player} among={unseated} />
            <span class="muted">
              {invitedIds.includes(player.id) ? "online · invited" : "online"}
            </span>
          </span>
          <ActionButton
            variant="small"
            label={`Invite ${player.name}`}
            onClick={() => invite(player.id)}
          >
            Invite
          </ActionButton>
        </li>
      ))}
    </ul>
  );
}

export function Invitation({ room }: { room: Room }) {
  const { race, isHost } = room;
  const { link, mayAdmit, admits, setAdmits } = useRoomLink(room);
  const title = race.locked ? "Invite friends to watch" : "Invite friends";
  return (
    <section class="panel invitation" aria-label={title}>
      <h2>{title}</h2>
      {race.locked && <p class="muted">The race is locked, so newcomers can only watch.</p>}
      {race.club_id && (
        <p class="muted">
          The club’s members have been notified.{!admits && " Anyone else can only watch."}
        </p>
      )}
      {mayAdmit && (
        <Switch
          label="Let newcomers in"
          note="The link and the QR code then join the club and take a seat."
          on={admits}
          onChange={setAdmits}
        />
      )}
      <CopyField key={link} label="Link" text={link} />
      <LocalLinkNote />
      <div class="qr-row">
        <QrCode text={link} label="QR code of the link" />
        <div class="stack">
          <p>
            <span class="muted">
              {admits ? "Members can also type the code" : "Scan it, or type the code"}
            </span>{" "}
            <b class="race-code" translate={false}>
              {race.series.code}
            </b>
          </p>
          <ShareButton
            label="Share"
            text={
              race.locked
                ? "Watch our race at Pyramid solitaire."
                : "Race me at Pyramid solitaire: same cards, first to clear them wins."
            }
            url={link}
          />
        </div>
      </div>
      {(race.me || isHost) && !(race.locked || race.club_id) && hasFreeSeat(race) && (
        <InviteList race={race} />
      )}
    </section>
  );
}
