/** Buttons that make a change. Each asks first, and takes a note for the log. */
import { useState } from "preact/hooks";
import type { NewOperatorAction, OperatorAction } from "pyramid-solitaire-client";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { isolateName } from "../ui/format";
import { Sheet } from "../ui/Sheet";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useTapGuard } from "../ui/useTapGuard";
import { COMMANDS, type Command, describeCommand } from "./commands";
import { admin, change } from "./session";

interface QuestionProps {
  verb: string;
  /** The name of what will change. */
  about: string;
  effect: string;
  /** The label of a value that the change needs. */
  ask?: string;
  send(note: string | undefined, value: string): Promise<OperatorAction>;
}

function Question(props: QuestionProps & { onClose(): void }) {
  const { verb, about, effect, ask, send, onClose } = props;
  const [note, setNote] = useState("");
  const [value, setValue] = useState("");
  const action = useAction();
  const enabled = useTapGuard();

  async function submit() {
    const done = await change(() => send(note.trim() || undefined, value));
    const outcome = done.undoes ? "Undone." : `${describeCommand(done.command)}.`;
    showToast(done.number === null ? "Nothing had to change." : outcome);
    onClose();
  }

  return (
    <Sheet title={verb} onClose={onClose}>
      <form class="stack" onSubmit={preventingDefault(() => enabled && action.run(submit))}>
        <p>
          <strong>
            <bdi>{about}</bdi>
          </strong>
          <br />
          {effect}
        </p>
        {ask && <TextField label={ask} required value={value} onChange={setValue} />}
        <TextField label="Note for the log (optional)" value={note} onChange={setNote} />
        <ErrorMessage error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy || !enabled}>
          {verb}
        </button>
      </form>
    </Sheet>
  );
}

function AskingButton(props: QuestionProps) {
  // The question is kept as it was asked, whatever a reload makes of the button meanwhile.
  const [asked, setAsked] = useState<QuestionProps | null>(null);
  return (
    <>
      <button type="button" class="button small" onClick={() => setAsked(props)}>
        {props.verb}
      </button>
      {asked && <Question {...asked} onClose={() => setAsked(null)} />}
    </>
  );
}

interface ActProps {
  command: Command;
  id: string;
  about: string;
  ask?: string;
  /** The command's further fields, given the value that was asked for. */
  fields?(value: string): Partial<NewOperatorAction>;
}

export function Act({ command, id, fields, ...question }: ActProps) {
  const { button, effect } = COMMANDS[command];
  return (
    <AskingButton
      {...question}
      verb={button}
      effect={effect}
      send={(note, value) => admin.act({ command, subject_id: id, note, ...fields?.(value) })}
    />
  );
}

export function Undo({ action }: { action: OperatorAction }) {
  return (
    <AskingButton
      verb="Undo"
      about={`${describeCommand(action.command)}: ${isolateName(action.name ?? action.subject_id)}`}
      effect="What this action set goes back to how it was."
      send={(note) => admin.undo(action.number as number, note)}
    />
  );
}
