import { serverDown } from "../api/client";
import { storageWorks } from "../browser/storage";
import type { Session } from "../game/session";
import { localTimeOfDay } from "../ui/format";

/** Says that moves are saved only if they would survive a reload. */
export const unsentMovesMessage = (): string =>
  storageWorks()
    ? "Your moves are saved on this device."
    : "Keep this tab open, or you’ll lose moves.";

/** Shown when a game has ended on the device, but the server has not confirmed it. */
export function UnsentNotice({ session }: { session: Session }) {
  const { game, resignation } = session.state.value;
  const when =
    game.kind === "practice"
      ? "The game counts once it reaches the server."
      : `The game counts if it reaches the server by ${localTimeOfDay(game.expires_at)}. Its clock keeps running.`;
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
