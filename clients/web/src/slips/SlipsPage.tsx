import { useEffect, useRef } from "preact/hooks";
import { type Passes, Refusal } from "pyramid-solitaire-client";
import { withSubPath } from "../browser/address";
import { usePassMode } from "../browser/usePassMode";
import { describePasses } from "../game/passes";
import { Empty } from "../ui/Empty";
import { pluralize } from "../ui/format";
import { LoadFailure, Loading } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { PassTabs } from "../ui/PassTabs";
import { useTapGuard } from "../ui/useTapGuard";
import { slipId, useAnswers } from "./answers";
import { SlipTable, TITLE } from "./SlipTable";
import { useSlips } from "./useSlips";

const BUSY = "The server is too busy to look through your games.";

function Finished({ better, total, onAgain }: { better: number; total: number; onAgain(): void }) {
  const ready = useTapGuard();
  const summary = useRef<HTMLDivElement>(null);
  // The button that had the focus went away with the last slip.
  useEffect(
    () => void (ready && document.activeElement === document.body && summary.current?.focus()),
    [ready],
  );
  const text = `That’s all for now. You chose better in ${better} of ${pluralize(total, "slip")}.`;
  return (
    <div ref={summary} class="slips-finished" tabIndex={-1} inert={!ready}>
      <Empty cards={["6H", "7S"]} text={text}>
        <a class="button primary" href={withSubPath("/")}>
          Play a game
        </a>
        <button type="button" class="button" onClick={onAgain}>
          Practise again
        </button>
      </Empty>
    </div>
  );
}

function Practice({ passes }: { passes: Passes }) {
  const answers = useAnswers();
  const { slips, complete, error, reload } = useSlips(passes, answers.isDone);
  const started = useRef(false);
  const tabs = <PassTabs current={passes} pathOf={(mode) => `/slips?passes=${mode}`} />;
  const slip = slips.find((each) => !answers.isDone(each));

  if (slip) {
    return (
      <SlipTable
        key={slipId(slip)}
        slip={slip}
        number={slips.filter(answers.isDone).length + 1}
        choice={answers.choiceIn(slip)}
        takeFocus={started.current}
        onChoose={(move) => answers.choose(slip, move)}
        onNext={() => {
          started.current = true;
          answers.finish(slip);
        }}
      >
        {tabs}
      </SlipTable>
    );
  }

  function content() {
    if (error) {
      const busy = error instanceof Refusal && error.passing && error.status > 0;
      const shown = busy ? new Refusal({ ...error.problem, detail: BUSY }) : error;
      return <LoadFailure error={shown} reload={reload} />;
    }
    if (!complete) return <Loading text="Looking through your games. This takes a few seconds…" />;
    if (!slips.length) {
      return (
        <Empty text={`No slips in your recent games with ${describePasses(passes)}.`}>
          <a class="button primary" href={withSubPath("/")}>
            Play a game
          </a>
        </Empty>
      );
    }
    const better = slips.filter((each) => answers.choiceIn(each)?.comparison === "better").length;
    return <Finished better={better} total={slips.length} onAgain={() => answers.forget(slips)} />;
  }

  return (
    <Page title={TITLE} subtitle="Your recent mistakes, one move each. Nothing here is counted.">
      {tabs}
      <div class="panel">{content()}</div>
    </Page>
  );
}

export default function SlipsPage() {
  const passes = usePassMode();
  return <Practice key={passes} passes={passes} />;
}
