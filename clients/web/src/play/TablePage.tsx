import { useEffect } from "preact/hooks";
import { useRoute } from "preact-iso";
import { Refusal } from "pyramid-solitaire-client";
import { token } from "../api/token";
import { useAddress } from "../browser/address";
import { parsePasses } from "../game/passes";
import type { SessionState } from "../game/state";
import { LoadFailure, Loading } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import {
  dealCount,
  dealPath,
  findGame,
  HOME,
  preferredDeal,
  resumeOrDeal,
  saveGameInHistory,
} from "./deals";
import { SoloGame } from "./SoloGame";

async function gameAt(
  { id, seed }: Record<string, string>,
  typedPasses = "3",
): Promise<{ path: string; state: SessionState }> {
  const notFound = (detail: string) => new Refusal({ code: "not_found", status: 404, detail });
  if (id) {
    const state = await findGame(id);
    if (state) return { path: `/game/${id}`, state };
    throw notFound(
      token.peek()
        ? "There is no such game, or it is not yours"
        : "Only its player can open a game",
    );
  }
  if (!seed) return { path: HOME, state: await resumeOrDeal(HOME, preferredDeal()) };
  const passes = parsePasses(typedPasses);
  if (!passes) throw notFound(`“${typedPasses}” is not a pass mode; use 1, 3 or unlimited`);
  const path = dealPath(seed, passes);
  return { path, state: await resumeOrDeal(path, { seed, passes }) };
}

/** `/`, `/deal/{seed}` and `/game/{id}`. */
export function TablePage() {
  const { params, query } = useRoute();
  const { route } = useAddress();
  const load = useLoad(() => gameAt(params, query.passes), [params, query.passes, dealCount.value]);
  const found = load.value;
  const race = found?.state.game.race_code;
  useEffect(() => {
    if (race) route(`/race/${race}`, true);
  }, [race]);
  useEffect(() => found && saveGameInHistory(found.path, found.state));

  if (found && !race) {
    return (
      <SoloGame
        key={found.state.key}
        {...found}
        showLeaderboard={Boolean(params.seed)}
        onNotFound={load.reload}
      />
    );
  }
  return load.error ? (
    <Page title="No cards on the table">
      <LoadFailure error={load.error} reload={load.reload} />
    </Page>
  ) : (
    <div class="stage waiting">
      <h1 class="visually-hidden">Pyramid solitaire</h1>
      <Loading text="Shuffling…" />
    </div>
  );
}
