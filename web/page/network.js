// Requests and WebSockets, for src/platform/network/transport/mod_browser.rs.

/** The most that a browser sends on after its page has gone. */
const KEEPALIVE_BYTES = 16_000;
/** A page cannot make a server wait, so a socket fails when the game has left this much unread. */
const MAX_UNREAD_BYTES = 64 << 20;
const CONNECTION_LOST = 1006;
const UNREACHABLE =
  "it cannot be reached, does not allow this page (CORS), or redirects to a host that is not among the hosts";

/**
 * @typedef {object} LineRequest
 * @property {string | null} method None for a socket.
 * @property {string} url
 * @property {[string, string][]} headers
 * @property {boolean} onlyReads
 * @property {number} timeout In milliseconds.
 * @property {number} maxSize
 */
/** @typedef {{ arrivals: [object, number][], unread: number, socket?: WebSocket, cancel: () => void }} Line */

/** @type {Map<number, Line>} */
const lines = new Map();
let [lastNumber, hasPolicy] = [0, false];

/**
 * @param {string} cause
 * @param {string} detail
 */
const failure = (cause, detail) => ({ what: "failed", cause, detail });

/** @param {Uint8Array} bytes */
function payloadOf(bytes) {
  try {
    return { text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  }
}

/**
 * The browser follows redirects unseen, so it is given the hosts to check them against.
 * @param {string[]} hosts
 */
export function allowOnly(hosts) {
  if (!hasPolicy) {
    const content = `connect-src 'self' ${hosts.join(" ")}`;
    document.head.append(
      Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }),
    );
  }
  hasPolicy = true;
}

/**
 * @param {LineRequest} request
 * @param {Uint8Array<ArrayBuffer>} body
 * @param {AbortSignal} signal
 */
async function fetchReply({ method, url, headers, onlyReads, maxSize }, body, signal) {
  const response = await fetch(url, {
    method: method ?? undefined,
    headers,
    body: onlyReads ? null : body,
    keepalive: !onlyReads && body.length <= KEEPALIVE_BYTES,
    cache: "no-store",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal,
  }).catch(() => undefined);
  if (!response) {
    return failure("unreachable", UNREACHABLE);
  }
  const reader = response.body?.getReader();
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  for (let size = 0, read; (read = await reader?.read())?.value;) {
    chunks.push(read.value);
    if ((size += read.value.length) > maxSize) {
      await reader?.cancel();
      return { what: "too_large" };
    }
  }
  const whole = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const { status } = response;
  return {
    what: "reply",
    status,
    url: response.url,
    headers: Object.fromEntries(response.headers),
    body: payloadOf(whole),
  };
}

/**
 * @param {LineRequest} request
 * @param {Line} line
 */
function openSocket({ url, headers, maxSize }, line) {
  const { "sec-websocket-protocol": protocols, ...others } = Object.fromEntries(headers);
  if (Object.keys(others).length > 0) {
    throw new Error("a browser sends no headers with a WebSocket; use the query or the first message");
  }
  const socket = new WebSocket(url, protocols?.split(", "));
  let isOpen = false;
  const tell = (/** @type {object} */ arrival, size = 0) => line.arrivals.push([arrival, size]);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    isOpen = true;
    tell({ what: "opened", protocol: socket.protocol || null });
  };
  socket.onmessage = ({ data }) => {
    const isBinary = typeof data !== "string";
    const bytes = isBinary ? new Uint8Array(data) : new TextEncoder().encode(data);
    line.unread += bytes.length;
    if (bytes.length <= maxSize && line.unread <= MAX_UNREAD_BYTES + maxSize) {
      return tell({ what: "message", data: payloadOf(bytes), is_binary: isBinary }, bytes.length);
    }
    tell(
      bytes.length > maxSize ? { what: "too_large" } : failure("busy", "it sent more than the game has read"),
    );
    return socket.close();
  };
  socket.onclose = ({ code, reason }) => {
    const lost = isOpen
      ? { what: "cut_short" }
      : failure("unreachable", "it cannot be reached, or opened no WebSocket");
    tell(code === CONNECTION_LOST ? lost : { what: "closed", code, reason });
  };
  Object.assign(line, { socket, cancel: () => socket.close() });
}

export const network = {
  /**
   * @param {LineRequest} request
   * @param {Uint8Array<ArrayBuffer>} body
   */
  openLine(request, body) {
    const aborter = new AbortController();
    // What changes something on its server goes out even if the game no longer waits for the reply.
    /** @type {Line} */
    const line = { arrivals: [], unread: 0, cancel: () => request.onlyReads && aborter.abort() };
    const tell = (/** @type {object} */ arrival) => line.arrivals.push([arrival, 0]);
    lines.set(++lastNumber, line);
    try {
      if (request.method) {
        const headers = [...new Headers(request.headers)];
        fetchReply({ ...request, headers }, body, aborter.signal).then(tell, () =>
          tell({ what: "cut_short" }),
        );
      } else {
        openSocket(request, line);
      }
    } catch (error) {
      tell(failure("protocol", error instanceof Error ? error.message : String(error)));
    }
    return lastNumber;
  },

  /**
   * Returns how many bytes are waiting to go out, as `closeLine` does.
   * @param {number} number
   * @param {boolean} isBinary
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  sendOnLine(number, isBinary, bytes) {
    const socket = lines.get(number)?.socket;
    const data = isBinary ? bytes : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    if (socket?.readyState === WebSocket.CONNECTING) {
      socket.addEventListener("open", () => socket.send(data));
    } else {
      socket?.send(data);
    }
    return socket?.bufferedAmount ?? 0;
  },

  /**
   * @param {number} number
   * @param {number} code
   * @param {string} reason
   */
  closeLine(number, code, reason) {
    const socket = lines.get(number)?.socket;
    if (socket?.readyState === WebSocket.CONNECTING) {
      socket.addEventListener("open", () => socket.close(code, reason));
    } else {
      socket?.close(code, reason);
    }
    return 0;
  },

  /** @param {number} number */
  nextOnLine(number) {
    const line = lines.get(number);
    const [arrival, size] = line?.arrivals.shift() ?? [null, 0];
    if (line) {
      line.unread -= size;
    }
    return arrival;
  },

  /** @param {number} number */
  dropLine(number) {
    lines.get(number)?.cancel();
    lines.delete(number);
  },
};
