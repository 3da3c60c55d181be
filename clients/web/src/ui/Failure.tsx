/** The server names the field first, as in "seed: a seed needs…", which a form has no need of. */
export function inWords(error: Error): string {
  const words = error.message.replace(/^[a-z_]+: /, "");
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
