const reference = document.getElementById("reference");
const { api } = reference.dataset;

function describeRateLimit({ name, seconds, by_player, by_address }) {
  const limits = Object.entries({ player: by_player, address: by_address })
    .filter(([, uses]) => uses)
    .map(([caller, uses]) => `${uses} per ${caller}`);
  return `Rate limit on ${name}: ${limits.join(" or ")}, every ${seconds} s. `;
}

/** A Scalar plugin that shows our two OpenAPI extensions as sentences. */
const extensions = () => ({
  name: "extensions",
  extensions: [
    { name: "x-scope", component: (props) => `Token scope: ${props["x-scope"]}. ` },
    { name: "x-rate-limit", component: (props) => describeRateLimit(props["x-rate-limit"]) },
  ],
});

// An error link, such as /docs#illegal_move, means that heading of the REST introduction.
const heading = location.hash.match(/^#(?!rest$|websocket$)(\w+)$/)?.[1].replaceAll("_", "-");
if (heading) history.replaceState(null, "", `#rest/description/${heading}`);

// Scalar picks a document by the first part of the hash, but only when the page loads.
addEventListener("hashchange", ({ oldURL, newURL }) => {
  const [before, after] = [oldURL, newURL].map((url) => new URL(url).hash.split("/")[0]);
  if (before !== after) location.reload();
});

Scalar.createApiReference(reference, {
  sources: [
    { title: "REST", slug: "rest", url: `${api}/openapi.json` },
    { title: "WebSocket", slug: "websocket", url: `${api}/asyncapi.json` },
  ],
  documentDownloadType: "direct",
  orderSchemaPropertiesBy: "preserve",
  plugins: [extensions],

  // Each of these would contact, or link to, one of Scalar's own services.
  agent: { disabled: true },
  mcp: { disabled: true },
  hideClientButton: true,
  showDeveloperTools: "never",
  telemetry: false,
  withDefaultFonts: false,
});
