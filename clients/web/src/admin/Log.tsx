import type { OperatorAction } from "pyramid-solitaire-client";
import { isolateName, localDateTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Undo } from "./Act";
import { describeCommand } from "./commands";
import { adminUrl, List, Panel, Tags } from "./parts";
import { admin, useAdminLoad } from "./session";

function urlOf({ subject, subject_id, player_id }: OperatorAction): string {
  if (subject === "race") return adminUrl("races");
  if (subject === "report") return adminUrl("players", player_id ?? "");
  return adminUrl(`${subject}s`, subject_id);
}

/** The changes of value that the command's name does not tell. */
const changesOf = ({ before, after }: OperatorAction): string[] =>
  ["name", "title", "rate_factor"]
    .filter((field) => before[field] !== after[field])
    .map((field) => [before, after].map((fields) => isolateName(`${fields[field] ?? "none"}`)))
    .map(([from, to]) => `${from} → ${to}`);

function ActionRow({ action }: { action: OperatorAction }) {
  const { number, undoes, undone, note, operator_name, operator_id } = action;
  return (
    <li>
      <div class="row-main">
        <span>
          {undoes ? `Undid #${undoes}` : describeCommand(action.command)}:{" "}
          <a href={urlOf(action)}>
            <bdi>{action.name ?? action.subject_id}</bdi>
          </a>
          <Tags of={{ undone }} />
        </span>
        {changesOf(action).map((text) => (
          <span key={text} class="muted">
            {text}
          </span>
        ))}
        {note && <blockquote dir="auto">{note}</blockquote>}
        <span class="muted">
          #{number} · {localDateTime(action.at)}
          {operator_name && ` · by ${isolateName(operator_name)}`}
          {!operator_id && " · in a shell"}
        </span>
      </div>
      {!undone && <Undo action={action} />}
    </li>
  );
}

export function ActionList({ actions }: { actions: OperatorAction[] }) {
  return (
    <List label="Actions" items={actions} none="Nothing has been done yet.">
      {(action) => <ActionRow key={action.number} action={action} />}
    </List>
  );
}

export function Log() {
  return (
    <Panel title="Log">
      <Loaded load={useAdminLoad(admin.actions, [])}>
        {({ items }) => <ActionList actions={items} />}
      </Loaded>
    </Panel>
  );
}
