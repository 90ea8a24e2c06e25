// The service worker, which keeps one version of the game for playing offline. `pack --web` fills in the names.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const VERSION = "{{version}}";
/** The size of each file, by its address. */
const FILES = new Map(
  "{{files}}".split(" ").map((entry) => {
    const [name, size] = entry.split("=");
    return [new URL(name, worker.registration.scope).href, Number(size)];
  }),
);
const PAGE = new URL("index.html", worker.registration.scope).href;
// Other games may share this origin, and with it the caches.
const PREFIX = `moonstage ${worker.registration.scope} `;
/** How long the network has to offer a newer page. */
const PATIENCE_MS = 3000;

async function keepFiles() {
  const cache = await caches.open(PREFIX + VERSION);
  const keep = async (/** @type {string} */ url) => {
    // The other files have their digests in their names.
    const isFixed = /\/(engine|game)-[0-9a-f]{16}/.test(url);
    const response =
      (isFixed && (await caches.match(url))) ||
      (await fetch(url, { cache: isFixed ? "default" : "no-cache" }));
    const body = await response.blob();
    // An upload may be under way. Some hosts rewrite text, so only the other files have known sizes.
    if (!response.ok || (url.endsWith(".bin") && body.size !== FILES.get(url))) {
      throw new Error(`${url} is missing or cut short`);
    }
    // A copy, since a page may not be answered with what a redirect led to, and many hosts redirect index.html.
    await cache.put(url, new Response(body, response));
  };
  await Promise.all([...FILES.keys()].map(keep));
  await worker.skipWaiting();
}

async function dropOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} url */
function findKept(url) {
  return caches.match(url, { cacheName: PREFIX + VERSION });
}

/** @param {Request} request */
async function newestPage(request) {
  const fetched = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const waited = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched.catch(() => undefined), waited]);
  return response && response.status < 500 ? response : ((await findKept(PAGE)) ?? fetched);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
worker.addEventListener("fetch", (event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (event.request.mode === "navigate" && (url === PAGE || url === worker.registration.scope)) {
    event.respondWith(newestPage(event.request));
  } else if (event.request.method === "GET" && FILES.has(url)) {
    event.respondWith(findKept(url).then((kept) => kept ?? fetch(event.request)));
  }
});
