import { leaderboard } from "../api/routes";
import type { Game } from "../api/types";
import { at } from "../browser/address";
import { passesInWords } from "../game/passes";
import { Entries } from "../leaderboards/Entries";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";

/** The best first attempts on a game's seed. */
export function DealBoard({ game: { seed, passes } }: { game: Game }) {
  const load = useLoad(
    () => leaderboard(passes, { board: "deal", seed, limit: 8 }),
    [seed, passes],
  );
  return (
    <>
      <p class="soft">
        <bdi class="seed">{seed}</bdi>, {passesInWords(passes)}
      </p>
      <Loaded load={load}>
        {(board) =>
          board.total ? (
            <>
              <Entries board={board} items={board.items} />
              <a
                href={at(
                  `/leaderboards/${passes}?${new URLSearchParams({ board: "deal", seed: seed ?? "" })}`,
                )}
              >
                The whole board
              </a>
            </>
          ) : (
            <Empty
              cards={["6H", "7S"]}
              text="No results yet. A first attempt counts, if it uses no undo or hint."
            />
          )
        }
      </Loaded>
    </>
  );
}
