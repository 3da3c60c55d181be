import { withSubPath } from "../browser/address";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";

export function NotFound() {
  return (
    <Page title="Page not found">
      <Empty cards={["4S", null, "4H"]} text="There is no page at this address.">
        <a class="button primary" href={withSubPath("/")}>
          Play a game
        </a>
      </Empty>
    </Page>
  );
}

export function PageFailed() {
  return (
    <Page title="This page didn’t load">
      <Empty text="Check the address and your connection.">
        <button type="button" class="button primary" onClick={() => location.reload()}>
          Reload
        </button>
        <a class="button" href={withSubPath("/")}>
          Play a game
        </a>
      </Empty>
    </Page>
  );
}
