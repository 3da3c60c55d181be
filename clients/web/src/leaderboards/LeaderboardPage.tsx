import { useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { serverNow } from "../api/clock";
import { type BoardQuery, daily, leaderboard } from "../api/routes";
import { token } from "../api/token";
import type { Leaderboard, Passes } from "../api/types";
import { NotFound } from "../app/Mishaps";
import { at, useAddress } from "../browser/address";
import { preferences } from "../browser/preferences";
import { parsePasses } from "../game/passes";
import { dealPath, startDeal } from "../play/deals";
import { Empty } from "../ui/Empty";
import { SelectField, submitting, TextField } from "../ui/fields";
import { counted } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { PassTabs } from "../ui/PassTabs";
import { ShowMore } from "../ui/ShowMore";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { usePaged } from "../ui/usePaged";
import { Entries } from "./Entries";

const BOARDS: Record<string, { name: string; about: string; periods?: true }> = {
  fastest: { name: "Fastest", about: "Each player’s quickest ranked win.", periods: true },
  fewest_moves: {
    name: "Fewest moves",
    about: "Each player’s shortest ranked win.",
    periods: true,
  },
  wins: { name: "Wins", about: "Ranked games won.", periods: true },
  streak: { name: "Streak", about: "The longest runs of ranked wins." },
  rating: { name: "Rating", about: "Earned in races on secret deals." },
  daily: { name: "Daily", about: "The daily deal: most cards, then least time." },
  deal: { name: "Deal", about: "First attempts on one seed." },
};
const PERIODS = { all: "All time", month: "This month", week: "This week", day: "Today" };
const PLAYERS = { people: "People", friends: "Friends", bots: "Bots", all: "Everyone" };

interface View {
  passes: Passes;
  filter: BoardQuery;
}

/** Only what the board takes is read from the address, and only that is written back. */
function filterOf(query: Record<string, string | undefined>): BoardQuery {
  const known = (value: string | undefined, among: object) =>
    value !== undefined && Object.hasOwn(among, value) ? value : undefined;
  const board = known(query.board, BOARDS) ?? "fastest";
  return {
    board,
    period: BOARDS[board]?.periods && known(query.period, PERIODS),
    players: known(query.players, PLAYERS),
    date: board === "daily" ? query.date || undefined : undefined,
    seed: board === "deal" ? query.seed?.trim() || undefined : undefined,
  };
}

function pathOf(passes: Passes, query: Record<string, string>): string {
  const given = Object.entries(filterOf(query)).filter(([, value]) => value);
  return `/leaderboards/${passes}?${new URLSearchParams(given)}`;
}

const WAYS_ON: Record<string, [path: string, label: string]> = {
  rating: ["/race", "Start a race"],
  daily: ["/daily", "Play the daily"],
};

function GetOnBoard({ passes, filter: { board, seed } }: View) {
  const { route } = useAddress();
  const action = useAction(showToast);
  const elsewhere: readonly [string, string] | undefined = seed
    ? [dealPath(seed, passes), "Play this deal"]
    : WAYS_ON[board];
  if (elsewhere) {
    return (
      <a class="button primary" href={at(elsewhere[0])}>
        {elsewhere[1]}
      </a>
    );
  }
  const play = async () => route(await startDeal({ kind: "ranked", passes }));
  return (
    <button type="button" class="button primary" onClick={() => action.run(play)}>
      Play ranked
    </button>
  );
}

function Ranking({ first, secret, ...view }: View & { first: Leaderboard; secret: boolean }) {
  const { items, ...end } = usePaged(first, (cursor) =>
    leaderboard(view.passes, { ...view.filter, cursor }),
  );
  if (!items.length) {
    return (
      <Empty
        cards={["JC", "KD", "QS"]}
        text="Nobody is on this board yet. First place is yours to take."
      >
        <GetOnBoard {...view} />
      </Empty>
    );
  }
  return (
    <>
      <Entries board={first} items={items} secret={secret} />
      <ShowMore {...end} />
      <div class="spread">
        <p class="soft">{counted(first.total, "player")}</p>
        <GetOnBoard {...view} />
      </div>
    </>
  );
}

function Board({ passes, filter }: View) {
  const load = useLoad(async () => {
    const first = await leaderboard(passes, filter);
    const secret =
      filter.board === "daily" && first.total > 0 && !(await daily(passes, filter.date)).seed;
    return { first, secret };
  }, [passes, filter]);
  return (
    <Loaded load={load}>
      {(loaded) => <Ranking passes={passes} filter={filter} {...loaded} />}
    </Loaded>
  );
}

function SeedForm({ seed, onSubmit }: { seed: string; onSubmit(seed: string): void }) {
  const [typed, setTyped] = useState(seed);
  return (
    <form class="field-row" onSubmit={submitting(() => onSubmit(typed))}>
      <TextField label="Seed" placeholder="pizza night" value={typed} onChange={setTyped} />
      <button type="submit" class="button">
        Show
      </button>
    </form>
  );
}

export default function LeaderboardPage() {
  const { params, query } = useRoute();
  const { route } = useAddress();
  const passes = parsePasses(params.passes ?? preferences.value.passes);
  if (!passes) return <NotFound />;
  const filter = filterOf(query);
  const change = (name: string) => (value: string) =>
    route(pathOf(passes, { ...query, [name]: value }), true);

  let board = <Board key={pathOf(passes, query)} passes={passes} filter={filter} />;
  if (filter.players === "friends" && !token.value) {
    board = <Empty text="Your friends are the people you have raced. Race someone first." />;
  }
  if (filter.board === "deal" && !filter.seed) {
    board = (
      <Empty cards={["6H", "7S"]} text="Every seed has a board of its own. Type one to see it." />
    );
  }

  return (
    <Page title="Leaderboards" lead={BOARDS[filter.board]?.about}>
      <div class="panel">
        <PassTabs current={passes} pathOf={(other) => pathOf(other, query)} />
        <nav class="board-names" aria-label="Board">
          {Object.entries(BOARDS).map(([board, { name }]) => (
            <a
              key={board}
              href={at(pathOf(passes, { ...query, board }))}
              aria-current={board === filter.board ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <div class="field-row">
          {BOARDS[filter.board]?.periods && (
            <SelectField
              label="Period"
              options={PERIODS}
              value={filter.period ?? "all"}
              onChange={change("period")}
            />
          )}
          {filter.board === "daily" && (
            <label class="field">
              Day
              <input
                type="date"
                value={filter.date ?? new Date(serverNow()).toISOString().slice(0, 10)}
                onChange={(event) => change("date")(event.currentTarget.value)}
              />
            </label>
          )}
          <SelectField
            label="Players"
            options={PLAYERS}
            value={filter.players ?? "people"}
            onChange={change("players")}
          />
        </div>
        {filter.board === "deal" && (
          <SeedForm key={filter.seed} seed={filter.seed ?? ""} onSubmit={change("seed")} />
        )}
        {board}
      </div>
    </Page>
  );
}
