// Requests and WebSockets, against servers on loopback.

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { after, it } from "node:test";

import { WebSocketServer } from "ws";

import { gameFiles, play } from "./player.js";
import { cleanUp, listen } from "./support.js";

after(cleanUp);

const hostsOf = ({ port }) => `[network]\nhosts = ["localhost:${port}"]`;

it("sends requests, and tells each failure apart", async (test) => {
  let strayRequests = 0;
  const stranger = await listen((_, response) => response.end(String(++strayRequests)));
  const api = await listen(async (request, response) => {
    const body = await buffer(request);
    response.setHeader(
      "access-control-allow-origin",
      request.url === "/closed" ? "https://example.com" : "*",
    );
    response.setHeader("access-control-allow-headers", "*");
    const answers = {
      "/echo": () =>
        response.setHeader("content-type", request.headers["content-type"] ?? "text/plain").end(body),
      "/moved": () => response.writeHead(302, { location: "/big" }).end(),
      "/away": () => response.writeHead(302, { location: stranger.url }).end(),
      "/big": () => response.end("x".repeat(5000)),
      "/cut": () => response.writeHead(200, { "content-length": 99 }).write("x", () => response.destroy()),
      "/closed": () => response.end(),
      "/slow": () => {},
    };
    (answers[request.url] ?? (() => response.writeHead(404).end()))();
  });
  const body = `scene:task(function()
    local function ask(path, options) return ms.wait(ms.http.request("${api.url}" .. path, options or {})) end
    print("json " .. ask("echo", { method = "POST", json = { name = "Wrén" }, headers = { token = "1" } }).json.name)
    print("bytes " .. tostring(ask("echo", { method = "POST", body = "\\0\\255\\254" }).body == "\\0\\255\\254"))
    print("moved " .. ask("moved").url:match("%a+$"))
    print("big " .. ask("big", { max_size = 100 }).error)
    print("slow " .. ask("slow", { timeout = 0.3 }).error)
    for _, path in ipairs { "missing", "cut", "closed", "away" } do print(path .. " " .. ask(path).error) end
    print("stranger " .. ms.wait(ms.http.get("${stranger.url}")).error)
  end)`;
  const { expect } = await play(test, gameFiles(body, hostsOf(api)), { waits: false });
  const expected = `json Wrén,bytes true,moved big,big too_large,slow timeout,missing status,cut cut_short,closed unreachable,away unreachable,stranger forbidden`;
  for (const line of expected.split(",")) {
    await expect(line);
  }
  assert.equal(strayRequests, 0, "a redirect reaches no other host");
});

it("talks over a WebSocket, and sees how it ends", async (test) => {
  const api = await listen(() => {});
  const closes = [];
  new WebSocketServer({ server: api.server }).on("connection", (socket) => {
    socket.on("close", (code, reason) => closes.push(`${code} ${reason}`));
    socket.on("message", (data, binary) => {
      const endings = { bye: () => socket.close(4001, "done"), drop: () => socket.terminate() };
      (endings[data] ?? (() => socket.send(data, { binary })))();
    });
  });
  const body = `scene:task(function()
    local function open(options) return ms.websocket("ws://localhost:${api.port}/", options) end
    local socket = open { protocols = { "chat", "other" } }
    socket:send("héllo") socket:send_bytes("\\255")
    print(socket:receive(), socket:receive() == "\\255", socket.protocol)
    socket:close(4000, "leaving")
    for _, word in ipairs { "bye", "drop", ("x"):rep(200) } do
      socket = open { max_size = 100 }
      socket:send(word) socket:receive()
      print("ended " .. (socket.ending.error or socket.ending.code .. socket.ending.reason))
    end
    socket = open { headers = { token = "1" } }
    socket:receive() print(socket.ending.message)
  end)`;
  const { expect } = await play(test, gameFiles(body, hostsOf(api)), { waits: false });
  for (const line of [
    "héllo\ttrue\tchat",
    "ended 4001done",
    "ended cut_short",
    "ended too_large",
    /no headers with a WebSocket/,
  ]) {
    await expect(line);
  }
  assert.equal(closes[0], "4000 leaving");
});
