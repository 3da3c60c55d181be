import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { me } from "../api/client";
import { token } from "../api/token";
import { TextField } from "../ui/fields";
import { useLoad } from "../ui/useLoad";

/** It outlasts its form, which goes when the race moves on to a new round. */
const typed = signal<string | null>(null);

/** A field for the name that rivals see, and the step that saves it if it was changed. */
export function useRacerName() {
  const loaded = useLoad(async () => (token.peek() ? (await me.get()).name : ""), []).value;
  const [newer, saved] = useState<string | null>(null);
  const known = newer ?? loaded ?? "";
  return {
    field: (
      <TextField
        label="Your name"
        placeholder="Or we’ll make one up"
        value={typed.value ?? known}
        onChange={(name) => {
          typed.value = name;
        }}
      />
    ),
    async save() {
      if (typed.value?.trim() && typed.value !== known) await me.update({ name: typed.value });
      saved(typed.value ?? known);
      typed.value = null;
    },
  };
}
