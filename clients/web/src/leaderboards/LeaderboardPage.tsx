import { useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import type { BoardQuery, Leaderboard, Passes } from "pyramid-solitaire-client";
import { deals, leaderboards, serverNow } from "../api/client";
import { token } from "../api/token";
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

type BoardName = NonNullable<BoardQuery["board"]>;
type Filter = BoardQuery & { board: BoardName };

const BOARDS: Record<BoardName, { name: string; about: string; periods?: true }> = {
  fastest: { name: "Fastest", about: "Each player’s quickest ranked win.", periods: true },
  fewest_moves: {
    name: "Fewest moves",
    about: "Each player’s shortest ranked win.",
    periods: true,
  },
  wins: { name: "Wins", about: "Ranked games won.", periods: true },
  streak: { name: "Ranked streak", about: "The longest runs of ranked wins." },
  rating: { name: "Rating", about: "Earned in races on secret deals." },
  daily: { name: "Daily", about: "The daily deal: most cards, then least time." },
  deal: { name: "Deal", about: "First attempts on one seed, by the server’s time." },
};
const PERIODS = { all: "All time", month: "This month", week: "This week", day: "Today" };
const PLAYERS = { people: "People", friends: "Friends", bots: "Bots", all: "Everyone" };

interface View {
  passes: Passes;
  filter: Filter;
}

/** Only what the board takes is read from the address, and only that is written back. */
function filterOf(query: Record<string, string | undefined>): Filter {
  const known = <T extends object>(value: string | undefined, among: T) =>
    value !== undefined && Object.hasOwn(among, value) ? (value as keyof T) : undefined;
  const board = known(query.board, BOARDS) ?? "fastest";
  return {
    board,
    period: BOARDS[board]?.periods && known(query.period, PERIODS),
    players: known(query.players, PLAYERS),
    date: board === "daily" ? query.date?.trim() || undefined : undefined,
    seed: board === "deal" ? query.seed?.trim() || undefined : undefined,
  };
}

function pathOf(passes: Passes, query: Record<string, string>): string {
  const given = Object.entries(filterOf(query)).filter(([, value]) => value);
  return `/leaderboards/${passes}?${new URLSearchParams(given as string[][])}`;
}

const WAYS_ON: Record<string, [path: string, label: string]> = {
  rating: ["/race", "Start a race"],
  daily: ["/daily", "Play the daily"],
};

const today = () => new Date(serverNow()).toISOString().slice(0, 10);

const isDate = (text: string) => new Date(text).toJSON()?.slice(0, 10) === text;

function whyEmpty({ date, players, board }: Filter): string {
  if (date && date > today()) return "That day’s deal is still to come.";
  const nobody = { friends: "None of your friends", bots: "No bot" }[players as string] ?? "Nobody";
  if (date && date < today()) return `${nobody} played that day’s deal.`;
  if (players === "friends" || players === "bots") return `${nobody} is on this board yet.`;
  const how = board === "deal" ? " A first attempt counts, with no undo or hint." : "";
  return `Nobody is on this board yet. First place is yours to take.${how}`;
}

function GetOnBoard({ passes, filter: { board, seed, date } }: View) {
  const { route } = useAddress();
  const action = useAction(showToast);
  const elsewhere: readonly [string, string] | undefined = seed
    ? [dealPath(seed, passes), "Play this deal"]
    : date && date !== today()
      ? ["/daily", "Play today’s daily"]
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
    leaderboards.get(view.passes, { ...view.filter, cursor }),
  );
  if (!items.length) {
    return (
      <Empty cards={["JC", "KD", "QS"]} text={whyEmpty(view.filter)}>
        <GetOnBoard {...view} />
      </Empty>
    );
  }
  return (
    <>
      <div class="spread">
        <p class="soft">{counted(first.total, "player")}</p>
        <GetOnBoard {...view} />
      </div>
      <Entries board={first} items={items} secret={secret} />
      <ShowMore {...end} />
    </>
  );
}

function Board({ passes, filter }: View) {
  const load = useLoad(async () => {
    const first = await leaderboards.get(passes, filter);
    const secret =
      filter.board === "daily" &&
      first.total > 0 &&
      !(await deals.daily(passes, { date: filter.date })).seed;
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
  if (filter.date && !isDate(filter.date)) {
    board = <Empty text="The day in this address is no date. Pick one above." />;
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
                value={filter.date && !isDate(filter.date) ? "" : (filter.date ?? today())}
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
