import { useState } from "preact/hooks";
import { me, races } from "../api/routes";
import { token } from "../api/token";
import type { Race } from "../api/types";
import { at, useAddress } from "../browser/address";
import { preferences } from "../browser/preferences";
import { Choice, PassChoice } from "../ui/Choice";
import { Failure } from "../ui/Failure";
import { SelectField, submitting, TextField } from "../ui/fields";
import { counted, localDay, ordinal } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { codeIn } from "./code";
import { isOver } from "./racers";
import { useRacerName } from "./useRacerName";
import "./race.css";

const STARTS = [
  { value: "together", name: "Together", note: "one countdown" },
  { value: "anytime", name: "Anytime", note: "within a week" },
] as const;
const TIME_LIMITS = Object.fromEntries(
  [2, 5, 10, 20, 60].map((minutes) => [minutes * 60, counted(minutes, "minute")]),
);
const SEATS = Object.fromEntries([2, 4, 8, 16, 32, 100].map((seats) => [seats, String(seats)]));

function CreateForm() {
  const { route } = useAddress();
  const name = useRacerName();
  const action = useAction();
  const [passes, setPasses] = useState(preferences.value.passes);
  const [start, setStart] = useState<Race["start"]>("together");
  const [limit, setLimit] = useState("600");
  const [seats, setSeats] = useState("16");
  const [seed, setSeed] = useState("");

  async function create() {
    await name.save();
    const race = await races.create({
      passes,
      start,
      time_limit_s: Number(limit),
      max_players: Number(seats),
      seed: seed.trim() || undefined,
    });
    route(`/race/${race.code}`);
  }

  return (
    <form class="panel" onSubmit={submitting(() => action.run(create))}>
      <h2>Start a race</h2>
      {name.field}
      <Choice legend="When to play" options={STARTS} value={start} onChange={setStart} />
      <PassChoice value={passes} onChange={setPasses} />
      <details>
        <summary>Time limit, seats and seed</summary>
        <div class="stack">
          <div class="field-row">
            <SelectField
              label="Time limit"
              options={TIME_LIMITS}
              value={limit}
              onChange={setLimit}
            />
            <SelectField label="Seats" options={SEATS} value={seats} onChange={setSeats} />
          </div>
          <TextField
            label="Seed (optional)"
            placeholder="A secret, winnable deal"
            value={seed}
            onChange={setSeed}
          />
          <p class="soft">A race on a seed of your own is not rated.</p>
        </div>
      </details>
      <Failure error={action.error} />
      <button type="submit" class="button primary" aria-disabled={action.busy}>
        <Icon name="flag" />
        Create race
      </button>
    </form>
  );
}

function CodeForm() {
  const { route } = useAddress();
  const [typed, setTyped] = useState("");
  const action = useAction();
  async function find() {
    if (!codeIn(typed)) throw new Error("Type the code or paste the link");
    route(`/race/${(await races.get(codeIn(typed))).code}`);
  }
  return (
    <form class="panel" onSubmit={submitting(() => action.run(find))}>
      <h2>Got a code?</h2>
      <div class="field-row">
        <TextField label="Code or link" placeholder="K7M2QX4P" value={typed} onChange={setTyped} />
        <button type="submit" class="button">
          Find race
        </button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}

function RecentRaces() {
  const recent = useLoad(async () => (token.peek() ? (await me.races(8)).items : []), []).value;
  const shown = recent?.filter(({ status }) => status !== "cancelled");
  return (
    <section class="panel" aria-label="Your races">
      <h2>Your races</h2>
      {shown?.length === 0 && (
        <p class="soft">None yet. Create one and send the link: friends need no account.</p>
      )}
      <ul class="rows" hidden={!shown?.length}>
        {shown?.map((race) => (
          <li key={race.code}>
            <span class="who">
              <a href={at(`/race/${race.code}`)}>{race.code}</a>
              <span class="soft">
                {localDay(race.created_at)} · {counted(race.players.length, "racer")}
              </span>
            </span>
            {isOver(race) ? (
              <span class="score">{race.me?.rank && ordinal(race.me.rank)}</span>
            ) : (
              <span class="good">open</span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

export default function NewRacePage() {
  return (
    <Page
      title="Race your friends"
      lead="Same cards for everyone. First to clear the pyramid wins."
      wide
    >
      <div class="columns">
        <CreateForm />
        <div class="stack">
          <CodeForm />
          <RecentRaces />
        </div>
      </div>
    </Page>
  );
}
