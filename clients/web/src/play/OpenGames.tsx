import { useState } from "preact/hooks";
import type { Game } from "pyramid-solitaire-client";
import { me, serverNow } from "../api/client";
import { token } from "../api/token";
import { at, useAddress } from "../browser/address";
import { allKept } from "../game/kept";
import { passesInWords } from "../game/passes";
import { isOpen, isUnsent } from "../game/state";
import { counted, localDay, localHour } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Sheet";
import { useFresh } from "../ui/useFresh";
import { inView } from "./deals";

/** The device knows best of what it has changed. A race has its own ways to call its players. */
function underWay(told: Game[] | null | undefined): Game[] {
  const kept = allKept();
  const ahead = kept.filter((state) => !told || isUnsent(state) || !isOpen(state));
  const others = told?.filter(({ id }) => !ahead.some(({ game }) => game.id === id)) ?? [];
  const here = ahead
    .filter(isOpen)
    .map(({ game, queue }) => ({ ...game, version: game.version + queue.length }));
  return [...here, ...others].filter(
    ({ id, kind, version, race_code, offline, expires_at }) =>
      id !== inView.value &&
      !race_code &&
      (kind !== "practice" || version > 0) &&
      (offline || Date.parse(expires_at) > serverNow()),
  );
}

function Row({ game, onPick }: { game: Game; onPick(): void }) {
  const name = `${game.kind[0]?.toUpperCase()}${game.kind.slice(1)}, ${passesInWords(game.passes)}`;
  return (
    <li>
      <span class="who">
        {name}
        <span class="soft">
          {game.kind === "practice"
            ? `Dealt on ${localDay(game.started_at)}`
            : `Its clock is running, and it ends at ${localHour(game.expires_at)}`}
        </span>
      </span>
      <a
        class="button small"
        href={at(`/game/${game.id}`)}
        aria-label={`Resume: ${name}`}
        onClick={onPick}
      >
        Resume
      </a>
    </li>
  );
}

/** The way back to every game that is under way and out of sight. */
export function OpenGames() {
  const { path } = useAddress();
  const [listed, setListed] = useState(false);
  const told = useFresh(
    async () => (token.peek() ? (await me.games({ status: "playing" })).items : []),
    [token.value, path, inView.value],
  );
  const games = token.value ? underWay(told) : [];
  if (!games.length) return null;
  return (
    <>
      <button
        type="button"
        class="open-games"
        aria-label={counted(games.length, "open game")}
        onClick={() => setListed(true)}
      >
        <Icon name="play" />
        {games.length} open
      </button>
      {listed && (
        <Sheet title="Your open games" onClose={() => setListed(false)}>
          <ul class="rows" aria-label="Open games">
            {games.map((game) => (
              <Row key={game.id} game={game} onPick={() => setListed(false)} />
            ))}
          </ul>
        </Sheet>
      )}
    </>
  );
}
