// A guest of our own service, on its public API.
import { Line, post } from "./transport.js";

export const isSolverBusy = ({ status, text }) => status === 503 && text.includes("solver");

export class Player {
  /** Hears every message, whether reply or push. */
  onMessage = () => {};
  /** Of all the messages that its socket has had. */
  bytes = 0;

  static async enrol() {
    const { player, token } = await post("/api/v1/players", {});
    return Object.assign(new Player(), { id: player.id, token });
  }

  post(path, form = {}) {
    return post(`/api/v1${path}`, form, this.token);
  }

  async connect() {
    this.line = new Line("/api/v1/ws", (data, line) => {
      this.bytes += data.length;
      const message = JSON.parse(data);
      this.onMessage(message);
      if (message.reply_to) line.answer(message);
    });
    await this.line.opened;
    await this.ask({ type: "hello", token: this.token });
    return this;
  }

  send(message) {
    message.id = 1;
    return this.line.ask(JSON.stringify(message));
  }

  async ask(message) {
    const reply = await this.send(message);
    if (reply.error) throw new Error(`${message.type} was refused: ${JSON.stringify(reply.error)}`);
    return reply;
  }
}
