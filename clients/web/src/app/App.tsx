import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { LocationProvider, lazy, Route, Router, useLocation, useRoute } from "preact-iso";
import { playerChanges } from "../api/token";
import { at } from "../browser/address";
import { CardArt } from "../cards/CardArt";
import { TablePage } from "../play/TablePage";
import { Header } from "./Header";
import { Broken, NotFound } from "./Mishaps";
import { Notices } from "./Notices";

/** A page whose script is fetched on first use. That fails offline, and after an upgrade. */
const later = (load: () => Promise<{ default: ComponentType }>) =>
  lazy(() => load().catch(() => ({ default: Broken })));

const RacePage = later(() => import("../race/RacePage"));
const ChallengePage = later(() => import("../race/rivals/ChallengePage"));

const PAGES: Record<string, ComponentType> = {
  "/": TablePage,
  "/deal/:seed+": () => (useRoute().query.ghost ? <ChallengePage /> : <TablePage />),
  "/game/:id": TablePage,
  "/race": later(() => import("../race/hub/HubPage")),
  "/race/:code": RacePage,
  "/race/:code/:view": RacePage,
  "/daily": later(() => import("../daily/DailyPage")),
  "/leaderboards/:passes?": later(() => import("../leaderboards/LeaderboardPage")),
  "/clubs": later(() => import("../clubs/ClubsPage")),
  "/clubs/:id": later(() => import("../clubs/ClubPage")),
  "/join/:invite": later(() => import("../clubs/JoinPage")),
  "/player/:id": later(() => import("../profiles/ProfilePage")),
  "/replay/:id": later(() => import("../replay/ReplayPage")),
  "/stats": later(() => import("../stats/StatsPage")),
  "/settings": later(() => import("../settings/SettingsPage")),
  "/rules": later(() => import("../guide/RulesPage")),
  "/strategy": later(() => import("../guide/StrategyPage")),
};

/** The router leaves every other link to the browser. */
const OWN_LINKS = new RegExp(`^${at("/")}(?!docs|api/)`);

function Guard({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary((error) => {
    // A URIError is a mistyped address, not a fault.
    if (!(error instanceof URIError)) console.error(error);
  });
  const { url } = useLocation();
  useEffect(() => reset, [url]);
  return error ? <Broken /> : children;
}

export function App() {
  return (
    <LocationProvider scope={OWN_LINKS}>
      <CardArt />
      <Header />
      <main tabIndex={-1}>
        <Guard>
          <Router key={playerChanges.value}>
            {[
              ...Object.entries(PAGES).map(([path, page]) => (
                <Route key={path} path={at(path)} component={page} />
              )),
              <Route key="elsewhere" default component={NotFound} />,
            ]}
          </Router>
        </Guard>
        <Notices />
      </main>
    </LocationProvider>
  );
}
