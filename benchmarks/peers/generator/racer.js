// One of the four at a table, on any server. Short replies leave it to keep its own position.
import { legalMoves, play } from "../rules.js";

export const SEATS = 4;

export class Racer {
  /** Of its moves, in all its races. */
  acknowledged = 0;

  /** Its table sets `id`, and `send(move)`, which answers a short reply or a whole game. */
  constructor(rivals) {
    this.rivals = rivals;
  }

  /** Forgets the last race, and answers a promise of having seen the next one finish. */
  enter() {
    /** By move number: when it was due, and the tally that it counts in. */
    this.made = [];
    /** By rival: how many of their moves this racer has been shown. */
    this.seen = new Map();
    this.game = undefined;
    return new Promise((resolve) => {
      this.sawFinish = resolve;
    });
  }

  get canMove() {
    return this.game?.status === "playing";
  }

  get hasEnded() {
    return this.game && !this.canMove && this.game.status !== "waiting";
  }

  take({ id, status, passes, pyramid, stock, waste, pass_number, version }) {
    const position = { passes, pyramid, stock: Array(stock), waste, passNumber: pass_number };
    this.game = { id, status, moves: version, ...position };
  }

  see(status, progress) {
    const now = performance.now();
    for (const { id, moves } of progress) {
      if (id === this.id) continue;
      for (let number = this.seen.get(id) ?? 0; number < moves; number++) {
        const { due, tally } = this.rivals.find((rival) => rival.id === id).made[number];
        tally?.sightings.push(now - due);
      }
      this.seen.set(id, moves);
    }
    if (status === "finished") this.sawFinish();
  }

  /** Takes the first legal move, so a table's four games are alike and end close together. */
  async move(due, tally) {
    const { game } = this;
    const [version, [move]] = [game.moves, legalMoves(game)];
    this.made[version] = { due, tally };
    if (tally) tally.sent += 1;
    const reply = await this.send({ game_id: game.id, move, version, short: true });
    tally?.acknowledgements.push(performance.now() - due);
    this.acknowledged += 1;
    if ("waste_top" in reply) {
      play(game, move);
      if (move === "draw") game.waste[game.waste.length - 1] = reply.waste_top;
    } else this.take(reply);
  }
}
