import { useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { type Attempt, type CalendarDay, type Passes, PLACES } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { useAddress, withSubPath } from "../browser/address";
import { usePassMode } from "../browser/usePassMode";
import { describePasses } from "../game/passes";
import { dealPath } from "../play/deals";
import { PassChoice } from "../ui/Choice";
import { ErrorMessage } from "../ui/ErrorMessage";
import { dailyDate, resultTime } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { Sheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { startDaily } from "./start";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const RESULTS = {
  won: { mark: "★", label: "won on the day" },
  practised: { mark: "☆", label: "won later, as practice" },
  lost: { mark: "–", label: "not cleared" },
  playing: { mark: "…", label: "in play" },
  unplayed: { mark: "", label: "not played" },
};

function resultOf({ attempt, practice }: CalendarDay): keyof typeof RESULTS {
  if (attempt?.status === "won") return "won";
  if (practice?.status === "won") return "practised";
  const game = attempt ?? practice;
  return game ? (game.status === "lost" ? "lost" : "playing") : "unplayed";
}

const dayIn = (month: string, day: number, months = 0) =>
  new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)) - 1 + months, day));
const monthAfter = (month: string, months: number) =>
  dayIn(month, 1, months).toISOString().slice(0, 7);

/** Rows of seven dates from Monday, with null outside the month. */
function weeksOf(month: string): (string | null)[][] {
  const blanks = (dayIn(month, 1).getUTCDay() + 6) % 7;
  const length = Math.ceil((blanks + dayIn(month, 0, 1).getUTCDate()) / 7);
  return Array.from({ length }, (_, week) =>
    WEEKDAYS.map((_, weekday) => {
      const date = dayIn(month, week * 7 + weekday - blanks + 1).toISOString();
      return date.startsWith(month) ? date.slice(0, 10) : null;
    }),
  );
}

function describeAttempt({ status, cleared, elapsed_ms }: Attempt): string {
  if (status === "won") return `cleared in ${resultTime(elapsed_ms ?? 0)}`;
  return `${cleared} of ${PLACES} cards${status === "lost" ? "" : " so far"}`;
}

interface DayProps {
  day: CalendarDay;
  passes: Passes;
  isToday: boolean;
  onClose(): void;
}

function DaySheet({ day: { date, seed, attempt, practice }, passes, isToday, onClose }: DayProps) {
  const { route } = useAddress();
  const action = useAction();
  const playable = isToday && !attempt;
  return (
    <Sheet title={`${dailyDate(date)}, ${describePasses(passes)}`} onClose={onClose}>
      <p>
        {isToday ? "Today" : "On the day"}: {attempt ? describeAttempt(attempt) : "not played"}.
        {practice && ` Best practice since: ${describeAttempt(practice)}.`}
      </p>
      <p class="muted">
        {playable
          ? "You have one attempt, with no undo or hints. The clock starts at once."
          : seed
            ? "Practice has undo and hints. It doesn’t count for that day’s leaderboard or your day streak."
            : "It can be played as practice once its day is over for everyone."}
      </p>
      <ErrorMessage error={action.error} />
      <div class="actions">
        {playable && (
          <button
            type="button"
            class="button primary"
            aria-disabled={action.busy}
            onClick={() => action.run(async () => route(await startDaily(passes)))}
          >
            Play today
          </button>
        )}
        {seed && (
          <a class="button primary" href={withSubPath(dealPath(seed, passes))}>
            Play as practice
          </a>
        )}
        {attempt?.status === "playing" && (
          <a class="button primary" href={withSubPath(`/game/${attempt.game_id}`)}>
            Resume
          </a>
        )}
        {seed && attempt && (
          <a class="button" href={withSubPath(`/replay/${attempt.game_id}`)}>
            Replay
          </a>
        )}
        <a class="button" href={withSubPath(`/leaderboards/${passes}?board=daily&date=${date}`)}>
          Standings
        </a>
      </div>
    </Sheet>
  );
}

function Month({ month, passes, today }: { month: string; passes: Passes; today: string }) {
  const load = useLoad(() => me.dailies({ month, passes }), [month, passes]);
  const [open, setOpen] = useState<CalendarDay | null>(null);
  function cell(date: string | null, days: CalendarDay[]) {
    const day = days.find((other) => other.date === date);
    if (!day) return date && Number(date.slice(8));
    const result = resultOf(day);
    return (
      <button
        type="button"
        class={`day ${result}`}
        aria-label={`${dailyDate(day.date)}: ${RESULTS[result].label}`}
        aria-current={date === today ? "date" : undefined}
        onClick={() => setOpen(day)}
      >
        {Number(day.date.slice(8))}
        <small aria-hidden="true">{RESULTS[result].mark}</small>
      </button>
    );
  }
  return (
    <Loaded load={load}>
      {({ items }) => (
        <>
          <table>
            <thead>
              <tr>
                {WEEKDAYS.map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {weeksOf(month).map((week) => (
                <tr key={week.join()}>
                  {week.map((date, weekday) => (
                    <td key={WEEKDAYS[weekday]}>{cell(date, items)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {!items.length && <p class="muted">There were no dailies here in this month.</p>}
          {open && (
            <DaySheet
              day={open}
              passes={passes}
              isToday={open.date === today}
              onClose={() => setOpen(null)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

/** The month and the pass mode are in the URL, so that Back from a game restores them. */
export function Calendar({ today }: { today: string }) {
  const { query } = useRoute();
  const { route } = useAddress();
  const latest = today.slice(0, 7);
  const requested = /^2\d{3}-(0[1-9]|1[0-2])/.exec(query.month ?? "")?.[0];
  const month = requested && requested < latest ? requested : latest;
  const passes = usePassMode();
  const show = (month: string, passes: Passes) =>
    route(`/daily?month=${month}&passes=${passes}`, true);
  const name = dayIn(month, 1).toLocaleDateString(undefined, {
    month: "long",
    year: "numeric",
    timeZone: "UTC",
  });
  if (!token.value)
    return (
      <section class="panel calendar" aria-label="Calendar">
        <h2>Calendar</h2>
        <p class="muted">After your first game, past dailies and your results show here.</p>
      </section>
    );
  return (
    <section class="panel calendar" aria-label="Calendar">
      <div class="spread">
        <button
          type="button"
          class="icon-button"
          aria-label="Earlier month"
          data-repeats
          onClick={() => show(monthAfter(month, -1), passes)}
        >
          <Icon name="back" />
        </button>
        <h2 aria-live="polite">{name}</h2>
        <button
          type="button"
          class="icon-button"
          aria-label="Later month"
          data-repeats
          aria-disabled={month === latest}
          onClick={() => month !== latest && show(monthAfter(month, 1), passes)}
        >
          <Icon name="forward" />
        </button>
      </div>
      <PassChoice value={passes} onChange={(other) => show(month, other)} />
      <Month key={month + passes} month={month} passes={passes} today={today} />
      <ul class="legend">
        {[RESULTS.won, RESULTS.practised, RESULTS.lost].map(({ mark, label }) => (
          <li key={mark}>
            {mark} {label}
          </li>
        ))}
      </ul>
    </section>
  );
}
