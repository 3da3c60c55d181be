import { withSubPath } from "../browser/address";
import measured from "./measured.json";
import { RateTable } from "./RateTable";

export function Faq() {
  const { winnable, players, dealt } = measured;
  return (
    <div class="panel prose">
      <h2>Questions</h2>
      <details open>
        <summary>Can every deal be won?</summary>
        <p>
          No. Our solver, which sees every card, went through {winnable.deals.toLocaleString("en")}{" "}
          shuffles. Many that it wins are lost by a simulated player who follows the{" "}
          <a href={withSubPath("/strategy")}>strategy guide</a> and, like you, can’t see the stock.
        </p>
        <RateTable
          columns={{
            Winnable: winnable.passes,
            "Guide wins, of winnable": players.guided,
            "Guide wins, of our deals": dealt.guided,
          }}
        />
        <p>So we deal only games that skill can win, unless you type a seed or switch that off.</p>
      </details>
      <details>
        <summary>What makes a deal easy, medium or hard?</summary>
        <p>
          Simulated players try it first, without seeing the stock. It is <b>easy</b> if taking any
          match in sight wins three times in four, <b>medium</b> if the guide’s tips win half the
          time, and <b>hard</b> if only careful planning wins. You get easy or medium unless you
          ask.
        </p>
      </details>
      <details>
        <summary>Does the computer cheat?</summary>
        <p>
          No. It sees the cards that you would see, remembers the stock after the first pass, and
          moves at a person’s pace. Its game has a replay once the race is over. A ghost is
          somebody’s real game, played back move for move. Neither changes a rating or a
          leaderboard.
        </p>
      </details>
      <details>
        <summary>What does “stuck” mean?</summary>
        <p>
          No free card in the pyramid has a partner that you can still reach, so nothing more can
          come off it. We tell you straight away. In practice you can undo; any other game ends
          there.
        </p>
      </details>
      <details>
        <summary>What is a seed?</summary>
        <p>
          Any words or number. A seed always gives the same cards, so a friend can play your deal.
          Capitals and punctuation make no difference.
        </p>
      </details>
      <details>
        <summary>Are the leaderboards fair?</summary>
        <p>
          The server deals, checks each move and keeps the time. Ranked, daily and rated deals stay
          secret until they are over. It can’t tell whether a person chose the moves, though:
          someone could scout a daily as a second guest, or ask an outside solver. A result with
          very quick or very even moves is put on hold until this site’s operator has looked at it.
          Bots are welcome, on leaderboards of their own.
        </p>
      </details>
      <details>
        <summary>What does the server store?</summary>
        <p>
          A guest id, your name, a hash of each device’s key, and your games with their moves and
          times. There is no email, password or tracker, and the page talks to no other site. Its
          one cookie lets this page remember you when the browser clears its storage. You can export
          or delete your player in <a href={withSubPath("/settings")}>Settings</a>.
        </p>
      </details>
      <details>
        <summary>What can other people see?</summary>
        <p>
          Your name and results on the leaderboards and in races, and the replay of a finished game
          once its deal is no longer secret. During a race, rivals see how far you are and whether
          you are connected, never your cards. A private player is on no public leaderboard, and nor
          are a club’s races.
        </p>
      </details>
      <details>
        <summary>Can I write my own client or bot?</summary>
        <p>
          Yes. This site uses nothing but the <a href={withSubPath("/docs")}>public API</a>.
        </p>
      </details>
    </div>
  );
}
