import { useState } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { linkTo } from "../browser/address";
import { ActionButton } from "../ui/ActionButton";
import { PlayerName } from "../ui/PlayerName";
import { QrCode } from "../ui/QrCode";
import { CopyField, ShareButton } from "../ui/Share";
import { hasFreeSeat } from "./racers";
import { useCompany } from "./useCompany";
import type { Evening } from "./useEvening";

/** One link for the whole evening: it leads to the current round. */
export const linkOf = (race: Race): string => linkTo(`/race/${race.series.code}`);

function Company({ race }: { race: Race }) {
  const [asked, setAsked] = useState<string[]>([]);
  const unseated = useCompany().filter(
    ({ id, bot }) => (race.allow_bots || !bot) && race.players.every((racer) => racer.id !== id),
  );
  const invite = (id: string) => races.invite(race.code, id).then(() => setAsked([...asked, id]));
  return (
    <ul class="rows" aria-label="Online now" hidden={!unseated.length}>
      {unseated.map((player) => (
        <li key={player.id}>
          <span class="who">
            <PlayerName player={player} among={unseated} />
            <span class="soft">{asked.includes(player.id) ? "online · invited" : "online"}</span>
          </span>
          <ActionButton look="small" label={`Invite ${player.name}`} does={() => invite(player.id)}>
            Invite
          </ActionButton>
        </li>
      ))}
    </ul>
  );
}

export function Invitation({ evening: { race, hosting } }: { evening: Evening }) {
  const link = linkOf(race);
  return (
    <section class="panel invitation" aria-label="Invite friends">
      <h2>Invite friends</h2>
      {race.locked && <p class="soft">The race is locked, so newcomers can only watch.</p>}
      {race.club_id && (
        <p class="soft">The club’s members have been told. Anyone else can only watch.</p>
      )}
      <CopyField label="Link" text={link} />
      <div class="scan">
        <QrCode text={link} label="QR code of the link" />
        <div class="stack">
          <p>
            <span class="soft">Scan it, or type the code</span>{" "}
            <b class="race-code" translate={false}>
              {race.series.code}
            </b>
          </p>
          <ShareButton
            label="Share"
            text="Race me at Pyramid solitaire: same cards, first to clear them wins."
            url={link}
          />
        </div>
      </div>
      {(race.me || hosting) && !(race.locked || race.club_id) && hasFreeSeat(race) && (
        <Company race={race} />
      )}
    </section>
  );
}
