import { useEffect } from "preact/hooks";
import { useRoute } from "preact-iso";
import { Refusal } from "../api/refusal";
import { games } from "../api/routes";
import { token } from "../api/token";
import type { Game } from "../api/types";
import { useAddress } from "../browser/address";
import { parsePasses } from "../game/passes";
import { LoadFailure, Loading } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import { dealCount, dealPath, HOME, resumeOrDeal, usualDeal } from "./deals";
import { SoloGame } from "./SoloGame";

async function gameAt({ id, seed }: Record<string, string>, typedPasses = "3"): Promise<Game> {
  const refuse = (detail: string) => new Refusal({ code: "not_found", status: 404, detail });
  if (id) {
    if (!token.peek()) throw refuse("Only its player can open a game");
    return games.get(id);
  }
  if (!seed) return resumeOrDeal(HOME, usualDeal());
  const passes = parsePasses(typedPasses);
  if (!passes) throw refuse(`“${typedPasses}” is not a pass mode; use 1, 3 or unlimited`);
  return resumeOrDeal(dealPath(seed, passes), { seed, passes });
}

/** `/`, `/deal/{seed}` and `/game/{id}`. */
export function TablePage() {
  const { params, query } = useRoute();
  const { route } = useAddress();
  const load = useLoad(() => gameAt(params, query.passes), [params, query.passes, dealCount.value]);
  const game = load.value;
  const race = game?.race_code;
  useEffect(() => {
    if (race) route(`/race/${race}`, true);
  }, [race]);

  if (game && !race) {
    return (
      <SoloGame key={game.id} dealt={game} withBoard={Boolean(params.seed)} onGone={load.reload} />
    );
  }
  return load.error ? (
    <Page title="No cards on the table">
      <LoadFailure error={load.error} reload={load.reload} />
    </Page>
  ) : (
    <div class="stage waiting">
      <h1 class="unseen">Pyramid solitaire</h1>
      <Loading text="Shuffling…" />
    </div>
  );
}
