import { withSubPath } from "../browser/address";
import { describePasses } from "../game/passes";
import { Loaded } from "../ui/Loaded";
import { Act } from "./Act";
import { List, Panel, Tags } from "./parts";
import { admin, useAdminLoad } from "./session";

export function Races() {
  return (
    <Panel title="Open races">
      <Loaded load={useAdminLoad(admin.status, [])}>
        {({ races, race_counts }) => (
          <>
            <List label="Open races" items={races} none="No race is open.">
              {({ code, title, listed, status, seated, passes }) => (
                <li key={code}>
                  <div class="row-main">
                    <span>
                      {/* The big screen, where nobody is offered a seat. */}
                      <a href={withSubPath(`/race/${code}/screen`)}>
                        <bdi>{title ?? code}</bdi>
                      </a>
                      <Tags of={{ listed }} />
                    </span>
                    <span class="muted">
                      {code} · {status} · {seated} seated · {describePasses(passes)}
                    </span>
                  </div>
                  <Act command="races cancel" id={code} about={title ?? code} />
                </li>
              )}
            </List>
            {Object.values(race_counts).reduce((sum, count) => sum + count, 0) > races.length && (
              <p class="muted">These are the {races.length} that changed last.</p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
