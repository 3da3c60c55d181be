import { Refusal } from "pyramid-solitaire-client";

/** The server names the field first, as in "seed: a seed needs…", which a form has no need of. */
export function inWords(error: Error): string {
  const prefix = error instanceof Refusal && error.field ? `${error.field}: ` : "";
  const words = error.message.slice(error.message.startsWith(prefix) ? prefix.length : 0);
  return words.charAt(0).toUpperCase() + words.slice(1) + (/[.!?]$/.test(words) ? "" : ".");
}

export function Failure({ error }: { error: Error | null }) {
  return (
    error && (
      <p class="failure" role="alert">
        {inWords(error)}
      </p>
    )
  );
}
