// Loads the game, and gives the engine a turn in each animation frame.

import { ignoreRefusal } from "./dom.js";
import { loadEngine } from "./engine.js";
import { showButton, watchFullscreen } from "./fullscreen.js";
import { watchKeyboard } from "./keyboard.js";
import { allowOnly, network } from "./network.js";
import { download, hideNotice, offerFile, showEnding } from "./notice.js";
import { pollPads, rumble } from "./pads.js";
import { watchPointer } from "./pointer.js";
import { canvas, fitCanvas, view } from "./screen.js";
import { followServer } from "./serving.js";
import { createSpeaker } from "./sound.js";
import { SAVES, openStorage } from "./storage.js";
import { pollTilt, watchTilt } from "./tilt.js";

const GAME = "/game.moonstage";

/** @type {Site} */
const site = JSON.parse(document.body.dataset.site ?? "");
const passToServer = site.stamp ? followServer(site.stamp) : undefined;

/** @type {PageEvent[]} What has happened since the engine's last turn. */
const events = [];
/** @type {Awaited<ReturnType<typeof loadEngine>>} */
let engine;
/** @type {Awaited<ReturnType<typeof openStorage>>} */
let storage;
let [isOver, hasStarted, isHidden, frameInterval, nextDraw] = [false, false, false, 0, 0];

/** @type {Reporter} */
const report = (event) => void (isOver || events.push(event));
const [keyboard, pointer, setFullscreen] = [
  watchKeyboard(report),
  watchPointer(report),
  watchFullscreen(report),
];
const speaker = createSpeaker((frames) => engine.send({ request: "mix", frames }));
// The engine gets this same context. Its own would have buffers that it never uses.
const context = canvas.getContext("webgl2", {
  alpha: false,
  antialias: false,
  depth: false,
  powerPreference: "high-performance",
});

/**
 * @param {string} line
 * @param {boolean} isOwn
 */
function print(line, isOwn) {
  (isOwn ? console.warn : console.log)(line);
  passToServer?.(line);
}

/** @param {string} message */
function end(message) {
  if (!isOver) {
    isOver = true;
    pointer.free(true);
    showEnding(message);
  }
}

/** @param {unknown} error */
function crash(error) {
  const message = `The game cannot ${hasStarted ? "go on" : "be loaded"}: ${error instanceof Error ? error.message : error}`;
  print(message, true);
  console.error(error);
  end(message);
}

function giveWay() {
  end("This game has been saved in another tab. Start again to go on from there.");
}

/** @type {import("./engine.js").Host} */
const host = {
  ...network,
  crash,
  rumble,
  /**
   * @param {WindowConfig} config
   * @param {Uint8Array<ArrayBuffer>} cursorPicture
   */
  configure(config, cursorPicture) {
    document.title = config.title;
    view.orientation = config.orientation;
    frameInterval = config.maxFps ? 1000 / config.maxFps : 0;
    allowOnly(config.hosts);
    keyboard.configure(config);
    pointer.configure(config, cursorPicture);
    setFullscreen(config);
    if (config.wantsTilt) {
      watchTilt();
    }
  },
  end: (problem) => end(problem ? `Error: ${problem}` : "The game has ended."),
  freePointer: pointer.free,
  isContextLost: () => context?.isContextLost() ?? false,
  keepFiles: () => storage.noteChange(),
  offerFiles: (folder, /** @type {string[]} */ names) =>
    names.forEach((name) => offerFile(name, engine.files.readFile(`${folder}/${name}`))),
  openLink: (url) => void open(url, "_blank", "noopener,noreferrer"),
  openSpeaker: speaker.open,
  playSamples: speaker.play,
  readClipboard: keyboard.readClipboard,
  writeClipboard: (text) => void keyboard.writeClipboard(text),
  vibrate: (milliseconds) => void navigator.vibrate?.(milliseconds),
};

/** @param {number} [frameTime] None when the page is about to stop getting frames. */
function giveTurn(frameTime) {
  try {
    const resized = fitCanvas();
    if (isHidden !== (document.hidden || view.isCollapsed)) {
      isHidden = !isHidden;
      report({ kind: "hidden", is_hidden: isHidden });
    }
    pollPads(report);
    pollTilt(report);
    const draws = frameTime !== undefined && (Boolean(resized) || frameTime >= nextDraw - 1);
    nextDraw = draws ? Math.max(nextDraw + frameInterval, frameTime) : nextDraw;
    engine.send({ request: "frame", events: [...(resized ? [resized] : []), ...events.splice(0)], draws });
    speaker.feed();
  } catch (error) {
    crash(error);
  }
  storage.write(isOver || frameTime === undefined);
}

/** @param {number} time */
function animate(time) {
  if (!isOver) {
    giveTurn(time);
  }
  if (!isOver && !hasStarted) {
    hasStarted = true;
    hideNotice();
    showButton();
  }
  if (!isOver) {
    requestAnimationFrame(animate);
  }
}

function giveLastTurn() {
  if (hasStarted && !isOver) {
    giveTurn();
  }
}

function watchPage() {
  addEventListener("focus", () => report({ kind: "focus", focused: true }));
  addEventListener("blur", () => report({ kind: "focus", focused: false }));
  document.addEventListener("visibilitychange", giveLastTurn);
  addEventListener("resize", () => innerWidth * innerHeight === 0 && giveLastTurn());
  // A page that is `persisted` is only hidden, and comes back as it was with the Back button.
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted) {
      report({ kind: "closed" });
      giveLastTurn();
    }
  });
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    report({ kind: "context", is_lost: true });
  });
  canvas.addEventListener("webglcontextrestored", () => report({ kind: "context", is_lost: false }));
}

async function keepForOffline() {
  const registration = await navigator.serviceWorker.register("offline.js");
  await registration.update();
}

async function start() {
  // That function is as new as anything else that the runtime needs.
  if (!context || !("toWellFormed" in String.prototype)) {
    throw new Error(
      context ? "this browser is too old" : "it needs WebGL 2, which this browser lacks or has switched off",
    );
  }
  watchPage();
  const [runtime, game] = download([site.runtime, site.game], crash);
  const environment = { LANGUAGE: navigator.languages.join(":") };
  const [loaded, pack] = await Promise.all([
    runtime.then((stream) => loadEngine(stream, canvas, host, print, environment)),
    game.then((stream) => new Response(stream).arrayBuffer()),
  ]);
  if (isOver) {
    return;
  }
  engine = loaded;
  // An author may want two tabs, as two players.
  storage = await openStorage(site.id, engine.files, report, site.stamp ? undefined : giveWay);
  engine.files.writeFile(GAME, new Uint8Array(pack), { canOwn: true });
  engine.run({ command: "play", game: GAME, saves: SAVES, is_served: Boolean(site.stamp) });
  // What was pressed during the loading was not meant for the game.
  events.splice(0, Infinity, ...events.filter(({ kind }) => ["context", "fullscreen"].includes(kind)));
  // The player may be typing in the page around this one.
  if (window === top || document.hasFocus()) {
    keyboard.takeFocus();
  }
  if (!isOver) {
    requestAnimationFrame(animate);
  }
  if (!site.stamp) {
    keepForOffline().catch(ignoreRefusal);
  }
}

start().catch(crash);
