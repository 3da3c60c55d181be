import { useState } from "preact/hooks";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { signedIn, signIn } from "./session";

/** Waits for a tap, so that a chat app's preview of the link cannot use it up. */
export function SignIn({ link, onDone }: { link: string; onDone(): void }) {
  const [pasted, setPasted] = useState("");
  const action = useAction();
  const submit = () => action.run(() => signIn(link || pasted).then(onDone));
  return (
    <Page title="Console" subtitle="For the people who run this site.">
      <form class="panel" onSubmit={preventingDefault(submit)}>
        {link ? (
          <p>
            This link works once. It lets this browser moderate the site until you sign out. Your
            player stays as it is.
          </p>
        ) : (
          <>
            <p>
              To get a link, run <code>pyramid-solitaire operators grant NAME</code> on the server.
            </p>
            <TextField label="Link" required value={pasted} onChange={setPasted} />
          </>
        )}
        <ErrorMessage error={action.error} />
        <div class="actions">
          <button type="submit" class="button primary" aria-disabled={action.busy}>
            Sign in
          </button>
          {link && action.error && (
            <button type="button" class="button" onClick={onDone}>
              {signedIn.value ? "Stay signed in" : "Use another link"}
            </button>
          )}
        </div>
      </form>
    </Page>
  );
}
