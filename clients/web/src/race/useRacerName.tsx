import { useState } from "preact/hooks";
import { me } from "../api/routes";
import { token } from "../api/token";
import { TextField } from "../ui/fields";
import { useLoad } from "../ui/useLoad";

/** A field for the name that rivals see, and the step that saves it if it was changed. */
export function useRacerName() {
  const known = useLoad(async () => (token.peek() ? (await me.get()).name : ""), []).value ?? "";
  const [typed, setTyped] = useState<string | null>(null);
  return {
    field: (
      <TextField
        label="Your name"
        placeholder="Or we’ll make one up"
        value={typed ?? known}
        onChange={setTyped}
      />
    ),
    async save() {
      if (typed?.trim() && typed !== known) await me.rename(typed);
    },
  };
}
