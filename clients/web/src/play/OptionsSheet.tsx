import { useState } from "preact/hooks";
import type { Game, NewGame } from "pyramid-solitaire-client";
import { preferences } from "../browser/preferences";
import { DifficultyChoice, PassChoice } from "../ui/Choice";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, Switch, TextField } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";

interface Props {
  game: Game;
  onDeal(options: NewGame): Promise<void>;
  onClose(): void;
}

export function OptionsSheet({ game, onDeal, onClose }: Props) {
  const [passes, setPasses] = useState(game.passes);
  const [winnable, setWinnable] = useState(preferences.value.winnable);
  const [difficulty, setDifficulty] = useState(preferences.value.difficulty);
  const [seed, setSeed] = useState("");
  const action = useAction();
  const deal = (options: NewGame) => action.run(() => onDeal({ passes, ...options }));

  const hasDifficulty = winnable && !seed.trim();
  const randomDeal = { winnable, difficulty: (hasDifficulty && difficulty) || undefined };

  return (
    <Sheet title="Options" onClose={onClose}>
      <form
        class="stack two-columns"
        onSubmit={preventingDefault(() => deal(seed.trim() ? { seed } : randomDeal))}
      >
        <PassChoice value={passes} onChange={setPasses} />
        <Switch
          label="Winnable deals only"
          note={seed.trim() ? "Doesn’t apply to a seed." : "Winnable without knowing the stock."}
          on={winnable}
          onChange={setWinnable}
        />
        {hasDifficulty && (
          <DifficultyChoice passes={passes} value={difficulty} onChange={setDifficulty} />
        )}
        <TextField
          label="Seed (optional)"
          placeholder="Same words, same deal"
          value={seed}
          onChange={setSeed}
        />
        <ErrorMessage error={action.error} />
        <div class="actions">
          <button type="submit" class="button primary" aria-disabled={action.busy}>
            <Icon name="cards" />
            Deal
          </button>
        </div>
        {game.seed && (
          <p class="muted">
            This deal’s seed is <bdi class="seed">{game.seed}</bdi>.
          </p>
        )}
      </form>
    </Sheet>
  );
}
