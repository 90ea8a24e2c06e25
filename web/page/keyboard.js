// Keys, typed text and the clipboard. While the game takes text, an unseen text area has the focus, which brings up an
// input method or a phone's keyboard.

import { element } from "./dom.js";
import { canvas, view } from "./screen.js";

/** A phone's keyboard reports no Backspace in an empty text area. */
const FILLER = " ";
/** The keys that a phone's keyboard reports only by what they do. */
const KEYS_BY_EFFECT = new Map([
  ["deleteContentBackward", "Backspace"],
  ["deleteContentForward", "Delete"],
  ["insertLineBreak", "Enter"],
  ["insertParagraph", "Enter"],
]);
const MODIFIERS = ["Meta", "Shift", "Control", "Alt"];
/** The key code of whatever an input method is handling. */
const HANDLED_BY_IME = 229;

const typing = element("typing", HTMLTextAreaElement);
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  // Option types on a Mac, and Windows reports AltGr as Ctrl and Alt.
  const types = event.getModifierState("AltGraph") || (isApple && !event.ctrlKey);
  return event.metaKey || (!types && (event.ctrlKey || event.altKey));
}

/**
 * Reloading, zooming, the address bar, full screen and the developer's tools; and pasting, without which the page is
 * not given the text.
 * @param {KeyboardEvent} event
 */
function isLeftToBrowser({ code, key, ctrlKey, metaKey, shiftKey }) {
  const pastes =
    ((ctrlKey || metaKey) && (code === "KeyV" || key === "v")) || (shiftKey && code === "Insert");
  const isCommand = (ctrlKey || metaKey) && (/^[rl+=0-]$/i.test(key) || (shiftKey && /^[ij]$/i.test(key)));
  return pastes || isCommand || ["F5", "F11", "F12"].includes(code);
}

/** @param {Reporter} report */
export function watchKeyboard(report) {
  let [takesText, clipboard, isPastingByKey, isComposing] = [false, "", false, false];
  /** @type {Map<string, string>} What each key shows, as far as it has been pressed with no modifier. */
  const labels = new Map();
  /** @type {Set<string>} macOS reports no release of a key that is pressed with Command. */
  const pressedWithCommand = new Set();

  /**
   * @param {string} code
   * @param {boolean} down
   */
  const reportKey = (code, down, repeats = false) =>
    report({ kind: "key_code", code, label: labels.get(code), down, repeats });

  function takeFocus() {
    if (takesText && document.activeElement !== typing) {
      typing.value = FILLER;
    }
    (takesText ? typing : canvas).focus({ preventScroll: !takesText });
  }

  addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === HANDLED_BY_IME || event.target instanceof HTMLButtonElement) {
      return;
    }
    const [code, isCharacter] = [event.code || event.key, [...event.key].length === 1];
    const isPlain = !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph");
    if (isCharacter && event.key.trim() && (isPlain || (!labels.has(code) && /^\p{Lu}$/u.test(event.key)))) {
      labels.set(code, event.key.toLowerCase());
    }
    reportKey(code, true, event.repeat);
    if (event.metaKey && !MODIFIERS.includes(event.key)) {
      pressedWithCommand.add(code);
    }
    const types = (isCharacter || event.key === "Dead") && !isShortcut(event);
    if (types && isCharacter && event.target !== typing) {
      report({ kind: "text", text: event.key });
    }
    isPastingByKey = isLeftToBrowser(event);
    if (!isPastingByKey && !(types && event.target === typing)) {
      event.preventDefault();
    }
  });
  addEventListener("keyup", (event) => {
    isPastingByKey = false;
    reportKey(event.code || event.key, false);
    if (event.key === "Meta") {
      pressedWithCommand.forEach((code) => reportKey(code, false));
      pressedWithCommand.clear();
    }
  });

  typing.addEventListener("beforeinput", (event) => {
    const code = KEYS_BY_EFFECT.get(event.inputType);
    if (event.isComposing) {
      return;
    }
    event.preventDefault();
    if (code) {
      [true, false].forEach((down) => reportKey(code, down));
    } else if (event.inputType === "insertText" && event.data) {
      report({ kind: "text", text: event.data });
    }
  });
  // Android cannot be kept from deleting.
  typing.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) {
      typing.value = FILLER;
    }
  });
  typing.addEventListener("compositionupdate", ({ data }) => report({ kind: "composition", text: data }));
  typing.addEventListener("compositionstart", () => (isComposing = true));
  typing.addEventListener("compositionend", ({ data }) => {
    isComposing = false;
    report({ kind: "composition", text: "" });
    if (data) {
      report({ kind: "text", text: data });
    }
    typing.value = FILLER;
  });
  addEventListener("paste", (event) => {
    event.preventDefault();
    clipboard = event.clipboardData?.getData("text/plain") ?? "";
    if (!isPastingByKey && takesText) {
      report({ kind: "text", text: clipboard });
    }
  });

  // A phone's keyboard composes every word. Losing the focus types it, before the game sees the touch.
  const finishWord = () => {
    if (isComposing) {
      typing.blur();
      takeFocus();
    }
  };
  addEventListener("pointerdown", finishWord, { capture: true });
  // The browser would move the focus, and close the keyboard.
  canvas.addEventListener("mousedown", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", takeFocus);
  canvas.addEventListener("touchend", takeFocus);

  return {
    takeFocus,
    /** @param {WindowConfig} config */
    configure({ textArea }) {
      const [left, top, width, height] = (textArea ?? [0, 0, 1, 1]).map(
        (length) => `${length / view.density}px`,
      );
      Object.assign(typing.style, { left, top, width, height, minWidth: "1px", minHeight: "1px" });
      if (takesText !== Boolean(textArea)) {
        takesText = Boolean(textArea);
        takeFocus();
      }
    },
    readClipboard: () => clipboard,
    /** @param {string} text */
    async writeClipboard(text) {
      clipboard = text;
      try {
        await navigator.clipboard.writeText(text);
      } catch {
        // All that a page may do in another site's frame, or without https.
        const copy = (/** @type {ClipboardEvent} */ event) => {
          event.clipboardData?.setData("text/plain", text);
          event.preventDefault();
        };
        addEventListener("copy", copy);
        document.execCommand("copy");
        removeEventListener("copy", copy);
      }
    },
  };
}
