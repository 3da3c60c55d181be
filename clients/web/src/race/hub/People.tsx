import { races } from "../../api/client";
import { useAddress } from "../../browser/address";
import { preferences } from "../../browser/preferences";
import { decline, takeSeat } from "../../news/answers";
import { invitations } from "../../news/feed";
import { ActionButton } from "../../ui/ActionButton";
import { localTime, quoted } from "../../ui/format";
import { PlayerName } from "../../ui/PlayerName";
import { showToast } from "../../ui/toast";
import { useCompany } from "../useCompany";

export function Invitations() {
  const { route } = useAddress();
  if (!invitations.value.length) return null;
  const inviters = invitations.value.flatMap(({ by }) => by ?? []);
  return (
    <div class="panel">
      <h2>Invitations</h2>
      <ul class="rows" aria-label="Invitations">
        {invitations.value.toReversed().map(({ id, at, by, race_code }) => (
          <li key={id}>
            <span class="who">
              {by ? <PlayerName player={by} among={inviters} linked /> : "Someone"}
              <span class="soft">{localTime(at)}</span>
            </span>
            <ActionButton
              look="small primary"
              does={async () => route(await takeSeat(race_code ?? ""))}
            >
              Join
            </ActionButton>
            <ActionButton look="small" does={() => decline(race_code ?? "")}>
              Decline
            </ActionButton>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function OnlineNow() {
  const { route } = useAddress();
  const company = useCompany();
  if (!company.length) return null;

  async function challenge(id: string, name: string) {
    const { code } = await races.create({ format: "party", passes: preferences.value.passes });
    await races.invite(code, id).then(() => showToast(`${quoted(name)} is invited.`), showToast);
    route(`/race/${code}`);
  }

  return (
    <div class="panel">
      <h2>Online now</h2>
      <ul class="rows" aria-label="Online now">
        {company.map((player) => (
          <li key={player.id}>
            <span class="who">
              <PlayerName player={player} among={company} linked />
            </span>
            <ActionButton
              look="small"
              label={`Challenge ${player.name}`}
              does={() => challenge(player.id, player.name)}
            >
              Challenge
            </ActionButton>
          </li>
        ))}
      </ul>
    </div>
  );
}
