import { useState } from "preact/hooks";
import { me } from "../api/client";
import { leave, token } from "../api/token";
import { at } from "../browser/address";
import { cue } from "../browser/feedback";
import { prefer, preferences } from "../browser/preferences";
import { storageWorks } from "../browser/storage";
import { Fan } from "../cards/Fan";
import { forgetGames } from "../game/sessions";
import { Choice } from "../ui/Choice";
import { Confirm } from "../ui/Confirm";
import { save } from "../ui/Download";
import { Failure } from "../ui/Failure";
import { Switch, submitting, TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { profilePath } from "../ui/PlayerName";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { Company } from "./Company";
import { Devices } from "./Devices";

const THEMES = [
  { value: "auto", name: "Automatic" },
  { value: "light", name: "Day" },
  { value: "dark", name: "Night" },
] as const;

function Name() {
  const known = useLoad(async () => (token.peek() ? me.get() : null), [token.value]);
  const [typed, setTyped] = useState<string | null>(null);
  const action = useAction();
  const name = typed ?? known.value?.name ?? "";
  async function rename() {
    setTyped((await me.update({ name })).name);
    showToast("Name saved.");
  }
  return (
    <form class="panel" onSubmit={submitting(() => action.run(rename))}>
      <h2>Player</h2>
      <div class="field-row">
        <TextField
          label="Your name"
          placeholder="What rivals call you"
          required
          value={name}
          onChange={setTyped}
        />
        <button type="submit" class="button primary">
          Save
        </button>
      </div>
      <Failure error={action.error ?? known.error} />
      <p class="soft">
        It shows in races and on the leaderboards
        {known.value && (
          <>
            , and on <a href={at(profilePath(known.value.id))}>your profile</a>
          </>
        )}
        .
      </p>
    </form>
  );
}

function Look() {
  const { theme, fourColours } = preferences.value;
  return (
    <section class="panel" aria-label="Look">
      <h2>Look</h2>
      <Choice
        legend="Theme"
        options={THEMES}
        value={theme}
        onChange={(theme) => prefer({ theme })}
      />
      <Switch
        label="Four-colour suits"
        note="Blue diamonds and green clubs."
        on={fourColours}
        onChange={(fourColours) => prefer({ fourColours })}
      />
      <Fan cards={["JS", "JH", "JC", "JD"]} />
    </section>
  );
}

const STOCK_PLACES = [
  { value: "top", name: "Top left" },
  { value: "left", name: "Left thumb" },
  { value: "right", name: "Right thumb" },
] as const;

function Feel() {
  const { sound, vibration, stockAt } = preferences.value;
  const flip = (name: "sound" | "vibration") => (on: boolean) => {
    prefer({ [name]: on });
    if (on) cue("removal");
  };
  return (
    <section class="panel" aria-label="At the table">
      <h2>At the table</h2>
      <Choice
        legend="Where the stock lies"
        options={STOCK_PLACES}
        value={stockAt}
        onChange={(stockAt) => prefer({ stockAt })}
      />
      <Switch
        label="Sound"
        note="A quiet tone for each move."
        on={sound}
        onChange={flip("sound")}
      />
      {"vibrate" in navigator ? (
        <Switch
          label="Vibration"
          note="On phones that can."
          on={vibration}
          onChange={flip("vibration")}
        />
      ) : (
        <p class="soft">This browser has no vibration.</p>
      )}
    </section>
  );
}

async function download() {
  const file = new Blob([JSON.stringify(await me.export(), null, 2)], { type: "application/json" });
  save(file, "pyramid-solitaire.json");
}

async function erase() {
  await leave(me.delete);
  forgetGames();
  showToast("Your player has been deleted.");
}

function Data() {
  const action = useAction();
  const [deleting, setDeleting] = useState(false);
  return (
    <section class="panel" aria-label="Your data">
      <h2>Your data</h2>
      {token.value ? (
        <div class="actions">
          <button type="button" class="button" onClick={() => action.run(download)}>
            Export everything
          </button>
          <button type="button" class="button danger" onClick={() => setDeleting(true)}>
            Delete my player
          </button>
        </div>
      ) : (
        <p class="soft">
          The server has nothing on you. A guest player is made with your first game.
        </p>
      )}
      <Failure error={action.error} />
      {deleting && (
        <Confirm
          title="Delete your player?"
          yes="Delete for good"
          no="Keep it"
          onYes={erase}
          onClose={() => setDeleting(false)}
        >
          Your name, keys and leaderboard places go, on every device. This can’t be undone.
        </Confirm>
      )}
    </section>
  );
}

export default function SettingsPage() {
  return (
    <Page title="Settings" wide>
      {!storageWorks() && (
        <p class="failure">
          This browser blocks storage, so a reload may forget you, and loses any move that has not
          been sent. Make a recovery key to keep your games.
        </p>
      )}
      <div class="columns">
        <div class="stack">
          <Name />
          <Look />
          <Feel />
        </div>
        <div class="stack">
          <Devices />
          <Company />
          <Data />
        </div>
      </div>
    </Page>
  );
}
