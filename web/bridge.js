// Linked into the runtime by Emscripten: the other end of src/system/page.rs and src/report/panics_browser.rs.
addToLibrary({
  $pageReply: null,

  page_call__deps: ["$pageReply"],
  page_call: (call, callLength, bytes, byteCount) => {
    const [name, list] = JSON.parse(new TextDecoder().decode(HEAPU8.subarray(call, call + callLength)));
    const reply = Module["host"][name](...(list ?? []), HEAPU8.slice(bytes, bytes + byteCount));
    // Rust takes no half of a surrogate pair.
    const mend = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
    pageReply = new TextEncoder().encode(JSON.stringify(reply ?? null, mend));
    return pageReply.length;
  },

  page_take_reply__deps: ["$pageReply"],
  page_take_reply: (into) => HEAPU8.set(pageReply, into),

  // Emscripten's own would mark the runtime as dead, though `page_attempt` may catch this.
  _abort_js: () => {
    throw new Error("the engine failed. That is a bug in Moonstage; please report it");
  },

  page_attempt__deps: ["$stackSave", "$stackRestore", "$getWasmTableEntry"],
  page_attempt: (call, work) => {
    const stack = stackSave();
    try {
      getWasmTableEntry(call)(work);
    } catch {
      stackRestore(stack);
    }
  },

  // wgpu links to these, and never calls them here.
  eglGetPlatformDisplay: () => 0,
  eglCreatePlatformWindowSurface: () => 0,
});
