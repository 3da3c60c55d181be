import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { me } from "../api/client";
import { token } from "../api/token";
import { TextField } from "../ui/fields";
import { useLoad } from "../ui/useLoad";

/** Module state, so that a half-typed name survives when a new round remounts the form. */
const typed = signal<string | null>(null);

/** A field for the player's name, and a `save` that sends the name if it was changed. */
export function useNameField() {
  const loaded = useLoad(async () => (token.peek() ? (await me.get()).name : ""), []).value;
  const [savedName, setSavedName] = useState<string | null>(null);
  const currentName = savedName ?? loaded ?? "";
  return {
    field: (
      <TextField
        label="Your name"
        placeholder="Or we’ll make one up"
        value={typed.value ?? currentName}
        onChange={(name) => {
          typed.value = name;
        }}
      />
    ),
    async save() {
      if (typed.value?.trim() && typed.value !== currentName)
        await me.update({ name: typed.value });
      setSavedName(typed.value ?? currentName);
      typed.value = null;
    },
  };
}
