/** The console's words for each command. */
import type { NewOperatorAction } from "pyramid-solitaire-client";

export type Command = NewOperatorAction["command"];

interface Words {
  button: string;
  /** For the log. */
  done: string;
  effect: string;
}

const words = (button: string, done: string, effect: string): Words => ({ button, done, effect });

export const COMMANDS: Record<Command, Words> = {
  "players rename": words("Rename", "Renamed", "They cannot change it until you unlock it."),
  "players unlock": words("Unlock name", "Name unlocked", "They can choose their name again."),
  "players hide": words("Hide", "Hidden", "They leave the leaderboards, but can still play."),
  "players unhide": words("Unhide", "Unhidden", "Their results return to the leaderboards."),
  "players ban": words(
    "Ban",
    "Banned",
    "They are hidden and cannot play. They lose their seats and the clubs that they own, even if you undo this.",
  ),
  "players unban": words("Unban", "Unbanned", "They can play again, with all their results."),
  "players mark-bot": words("Mark as bot", "Marked as a bot", "They move to the bots’ boards."),
  "players unmark-bot": words(
    "Mark as person",
    "Marked as a person",
    "They move to the people’s boards.",
  ),
  "players limits": words(
    "Set limits",
    "Limits set",
    "A community’s bot may need more than the usual rate limits.",
  ),
  "games void": words("Void", "Game voided", "The game leaves every leaderboard. Ratings stay."),
  "games unvoid": words("Unvoid", "Game unvoided", "The game counts again."),
  "games release": words("Release", "Game released", "The game goes on its leaderboards."),
  "clubs rename": words("Rename", "Club renamed", "The name stays until you unlock it."),
  "clubs unlock": words("Unlock name", "Club’s name unlocked", "Its admins can rename it again."),
  "clubs suspend": words(
    "Suspend",
    "Club suspended",
    "Nobody can join it, or open or join its races. Its members and points stay.",
  ),
  "clubs unsuspend": words("Unsuspend", "Club unsuspended", "It can take members and race again."),
  "clubs hand-over": words("Make owner", "Club handed over", "The owner takes this member’s role."),
  "races cancel": words(
    "Cancel race",
    "Race cancelled",
    "It loses its title. Games that have begun play out, but count for nothing.",
  ),
  "reports resolve": words("Resolve", "Report resolved", "It leaves the open reports."),
};

/** What an action in the log did. */
export const describeCommand = (command: string): string =>
  COMMANDS[command as Command]?.done ?? command;
