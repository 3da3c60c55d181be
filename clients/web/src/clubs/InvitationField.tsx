import { useState } from "preact/hooks";
import { useAddress } from "../browser/address";
import { preventingDefault, TextField } from "../ui/fields";
import { joinPath } from "./paths";

/** Opens a pasted invitation to a club. With a race's code, joining takes a seat there too. */
export function InvitationField({ raceCode }: { raceCode?: string }) {
  const { route } = useAddress();
  const [typed, setTyped] = useState("");
  return (
    <form class="field-row" onSubmit={preventingDefault(() => route(joinPath(typed, raceCode)))}>
      <TextField label="Invitation link" required value={typed} onChange={setTyped} />
      <button type="submit" class="button">
        Open
      </button>
    </form>
  );
}
