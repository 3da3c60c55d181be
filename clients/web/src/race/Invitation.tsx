import type { Race } from "../api/types";
import { QrCode } from "../ui/QrCode";
import { CopyField, ShareButton } from "../ui/Share";

export function Invitation({ race }: { race: Race }) {
  return (
    <section class="panel invitation" aria-label="Invite friends">
      <h2>Invite friends</h2>
      <CopyField label="Link" text={race.url} />
      <div class="scan">
        <QrCode text={race.url} label="QR code of the link" />
        <div class="stack">
          <p>
            <span class="soft">Scan it, or type the code</span> <b class="race-code">{race.code}</b>
          </p>
          <ShareButton
            label="Share"
            text="Race me at Pyramid solitaire: same cards, first to clear them wins."
            url={race.url}
          />
        </div>
      </div>
    </section>
  );
}
