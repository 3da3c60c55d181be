import { down } from "../api/client";
import { storageWorks } from "../browser/storage";
import type { Session } from "../game/session";
import { localHour } from "../ui/format";

/** "Kept" is said only of what a reload would not lose. */
export const whereMovesAre = (): string =>
  storageWorks() ? "Your moves are kept on this device." : "Keep this tab open, or moves are lost.";

/** For a game that has ended here, before the server knows. */
export function Unsent({ session }: { session: Session }) {
  const { game, resignation } = session.state.value;
  const when =
    game.kind === "practice"
      ? "It counts once the server has it."
      : `It counts if the server has it by ${localHour(game.expires_at)}, and its clock runs on.`;
  return (
    <>
      <p class="soft" role="status">
        {down.value || game.offline || session.stalled.value
          ? `${whereMovesAre()} ${when}`
          : "Sending…"}
      </p>
      {down.value && resignation === "wished" && !game.offline && (
        <button type="button" class="button" onClick={() => session.keepPlaying()}>
          Keep playing
        </button>
      )}
    </>
  );
}
