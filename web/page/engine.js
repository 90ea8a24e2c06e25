// Loads the runtime, and passes calls between it and the page.

import createRuntime from "./runtime.js";

/**
 * What Rust may call by name (src/system/page.rs). Each function also gets a last argument of bytes.
 * @typedef {Record<string, (...arguments_: any[]) => unknown>} Host
 */

/**
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} compressed runtime.bin.
 * @param {HTMLCanvasElement} canvas
 * @param {Host} host
 * @param {(line: string, isOwn: boolean) => void} print Gets the game's output, and the runtime's own messages.
 * @param {Record<string, string>} environment
 */
export async function loadEngine(compressed, canvas, host, print, environment) {
  const stream = new window["xz-decompress"].XzReadableStream(compressed);
  const module = await WebAssembly.compileStreaming(
    new Response(stream, { headers: { "content-type": "application/wasm" } }),
  );
  /** @type {object | undefined} */
  let request;
  const runtime = await createRuntime({
    canvas,
    host: { ...host, takeRequest: () => request },
    print: (/** @type {string} */ line) => print(line, false),
    printErr: (/** @type {string} */ line) => print(line, true),
    preRun: [(/** @type {{ ENV: object }} */ loaded) => Object.assign(loaded.ENV, environment)],
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: Promise<WebAssembly.Instance> | WebAssembly.Instance, module: WebAssembly.Module) => void} receive
     */
    instantiateWasm: (imports, receive) =>
      void WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module), host.crash),
  });
  return {
    files: runtime.FS,
    /** @param {object} command One of src/cli/mod_browser.rs. Returns its exit code. */
    run: (command) => runtime.callMain([JSON.stringify(command)]),
    /** @param {object} next A `Request` of src/host/page/mod.rs. */
    send(next) {
      request = next;
      runtime._moonstage_wake();
    },
  };
}
