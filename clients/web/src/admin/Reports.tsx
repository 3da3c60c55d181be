import { useRoute } from "preact-iso";
import type { FiledReport } from "pyramid-solitaire-client";
import { useAddress } from "../browser/address";
import { Switch } from "../ui/fields";
import { localDateTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Act } from "./Act";
import { adminUrl, List, NameLink, Panel, Tags } from "./parts";
import { admin, useAdminLoad } from "./session";

function ReportRow({ report }: { report: FiledReport }) {
  const { id, name, name_now, by_id, by_name, game_id } = report;
  return (
    <li>
      <div class="row-main">
        <span>
          <NameLink to="players" id={report.player_id} name={name_now} />
          <Tags of={{ resolved: report.resolved }} />
        </span>
        {name !== name_now && (
          <span class="muted">
            Then named <bdi>{name}</bdi>
          </span>
        )}
        <blockquote dir="auto">{report.complaint}</blockquote>
        <span class="muted">
          {localDateTime(report.created_at)} · from{" "}
          {by_id ? <NameLink to="players" id={by_id} name={by_name ?? ""} /> : "a deleted player"}
        </span>
      </div>
      <div class="actions">
        {game_id && (
          <a class="button small" href={adminUrl("games", game_id)}>
            See the game
          </a>
        )}
        {!report.resolved && <Act command="reports resolve" id={id} about={report.complaint} />}
      </div>
    </li>
  );
}

export function ReportList({ reports, none }: { reports: FiledReport[]; none: string }) {
  return (
    <List label="Reports" items={reports} none={none}>
      {(report) => <ReportRow key={report.id} report={report} />}
    </List>
  );
}

export function Reports() {
  const { path, route } = useAddress();
  const all = "all" in useRoute().query;
  const load = useAdminLoad(() => admin.reports(all), [all]);
  return (
    <Panel title="Reports">
      <Switch
        label="Resolved ones too"
        on={all}
        onChange={(on) => route(on ? `${path}?all=1` : path, true)}
      />
      <Loaded load={load}>
        {({ items }) => <ReportList reports={items} none="No report is open." />}
      </Loaded>
    </Panel>
  );
}
