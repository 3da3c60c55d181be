import { serverDown } from "../api/client";
import { storageWorks } from "../browser/storage";
import type { Session } from "../game/session";
import { localTimeOfDay } from "../ui/format";

/** Says that moves are kept only if they would survive a reload. */
export const unsentMovesMessage = (): string =>
  storageWorks() ? "Your moves are kept on this device." : "Keep this tab open, or moves are lost.";

/** Shown when a game has ended on the device, but the server has not confirmed it. */
export function UnsentNotice({ session }: { session: Session }) {
  const { game, resignation } = session.state.value;
  const when =
    game.kind === "practice"
      ? "It counts once the server has it."
      : `It counts if the server has it by ${localTimeOfDay(game.expires_at)}, and its clock runs on.`;
  return (
    <>
      <p class="muted" role="status">
        {serverDown.value || game.offline || session.serverBusy.value
          ? `${unsentMovesMessage()} ${when}`
          : "Sending…"}
      </p>
      {serverDown.value && resignation === "wished" && !game.offline && (
        <button type="button" class="button" onClick={() => session.cancelResignation()}>
          Keep playing
        </button>
      )}
    </>
  );
}
