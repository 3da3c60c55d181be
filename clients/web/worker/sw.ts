/**
 * The service worker. It keeps the app's files, so that the page opens with no server.
 *
 * A page comes from the server whenever that answers. A new worker waits until every tab of the old
 * one has closed, so a game in play keeps the files that it was opened with.
 */
declare const self: ServiceWorkerGlobalScope;
/** The build fills this in. */
declare const BUILD: { id: string; files: string[] };

const { id, files } = BUILD;
const ROOT = self.registration.scope;
const CACHE = `${ROOT} ${id}`;
const PATIENCE_MS = 3000;
const NOT_THE_APP = /^(api\/|device\/|docs|healthz|readyz|metrics|.*\.(txt|json)$)/;

const kept = (url: string) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

async function page(request: Request): Promise<Response> {
  const fetching = fetch(request);
  const late = new Promise<null>((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const answer = await Promise.race([fetching, late]).catch(() => null);
  if (answer && answer.status < 500) return answer;
  return (await kept(`${ROOT}index.html`)) ?? fetching;
}

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(files)));
});

self.addEventListener("activate", (event) => {
  const tidy = async () => {
    for (const name of await caches.keys())
      if (name.startsWith(`${ROOT} `) && name !== CACHE) await caches.delete(name);
    await self.clients.claim();
  };
  event.waitUntil(tidy());
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(ROOT) && request.url.slice(ROOT.length);
  if (request.method !== "GET" || path === false) return;
  if (request.mode === "navigate") {
    if (!NOT_THE_APP.test(path)) event.respondWith(page(request));
  } else if (files.includes(path)) {
    event.respondWith(kept(request.url).then((file) => file ?? fetch(request)));
  }
});
