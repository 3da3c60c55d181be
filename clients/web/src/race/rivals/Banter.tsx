import { useEffect } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { useAddress } from "../../browser/address";
import { DIFFICULTIES } from "../../game/difficulty";
import { ActionButton } from "../../ui/ActionButton";
import { isAlone } from "../racers";
import { characterAt } from "./cast";
import { Face } from "./Face";
import { chooseLevel, ladder, noteResult, nudgeAfter } from "./ladder";
import { raceAtOnce } from "./starting";

/** The strongest house rival's word on a finished race, and a nudge to another level. */
export function Banter({ race }: { race: Race }) {
  const { route } = useAddress();
  const { code, me, passes, asked_difficulty } = race;
  const level = Math.max(0, ...race.rivals);
  const rival = race.players.find((racer) => racer.level === level);
  const played = Boolean(rival && me?.moves);
  const ahead = (me?.rank ?? 0) < (rival?.rank ?? 0);
  useEffect(() => {
    if (played && isAlone(race) && race.format !== "quick") noteResult(code, level, ahead);
  }, [code]);
  if (!(played && rival)) return null;

  const next = nudgeAfter(code, ladder.value);
  const character = characterAt(level);
  async function change(level: number) {
    const difficulty = DIFFICULTIES.find((each) => each === asked_difficulty) || undefined;
    route(await raceAtOnce({ passes, difficulty, rivals: [level] }));
    chooseLevel(level);
  }
  return (
    <>
      <figure class="banter">
        <Face level={level} />
        <blockquote>“{ahead ? character.beaten : character.ahead}”</blockquote>
        <figcaption class="soft" translate={false}>
          {rival.name}
        </figcaption>
      </figure>
      {next && (
        <div class="warning">
          <p>{ahead ? "Three wins in a row. Ready for more?" : "Fancy a gentler rival?"}</p>
          <ActionButton look="small primary" does={() => change(next)}>
            Race the {characterAt(next).kind}
          </ActionButton>
        </div>
      )}
    </>
  );
}
