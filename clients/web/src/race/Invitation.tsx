import type { Race } from "../api/types";
import { linkTo } from "../browser/address";
import { QrCode } from "../ui/QrCode";
import { CopyField, ShareButton } from "../ui/Share";

export function Invitation({ race }: { race: Race }) {
  const link = linkTo(`/race/${race.code}`);
  return (
    <section class="panel invitation" aria-label="Invite friends">
      <h2>Invite friends</h2>
      <CopyField label="Link" text={link} />
      <div class="scan">
        <QrCode text={link} label="QR code of the link" />
        <div class="stack">
          <p>
            <span class="soft">Scan it, or type the code</span> <b class="race-code">{race.code}</b>
          </p>
          <ShareButton
            label="Share"
            text="Race me at Pyramid solitaire: same cards, first to clear them wins."
            url={link}
          />
        </div>
      </div>
    </section>
  );
}
