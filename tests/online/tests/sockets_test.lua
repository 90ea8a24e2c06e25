local ms = require("moonstage")

local URL = "wss://example.com/room"

it("talks through callbacks", function(t)
  local log = {}
  local function note(_, detail, is_binary)
    log[#log + 1] = type(detail) == "table" and detail.code .. detail.reason
      or detail and detail .. tostring(is_binary)
      or "open"
  end
  local socket =
    ms.websocket(URL, { protocols = { "v2", "v1" }, on_open = note, on_message = note, on_close = note })
  socket:send { join = 1 }
  socket:send_bytes("\255")
  local server = t:sockets()[1]
  expect({ socket.state, server:messages(), server.headers["sec-websocket-protocol"] }).to_equal {
    "connecting",
    { '{"join":1}', "\255" },
    "v2, v1",
  }
  server:accept("v1")
  server:send("\254", true)
  t:step(700)
  expect({ socket.state, socket.protocol }).to_equal { "open", "v1" }
  server:close(4000, "bye")
  t:step()
  expect({ log, socket.state, socket:send("late") }).to_equal {
    { "open", "\254true", "4000bye" },
    "closed",
    false,
  }
end)

it("is read in a task, to its last message", function(t)
  local socket, log = ms.websocket(URL), {}
  local server = t:sockets()[1]
  server:send("a")
  server:send("b")
  server:fail("cut_short")
  t.scene:task(function()
    for message in socket.receive, socket do
      log[#log + 1] = message
    end
    log[#log + 1] = socket.ending.error
  end)
  t:step(2)
  expect(log).to_equal { "a", "b", "cut_short" }
end)

it("sends what came before a close, and closes with its owner", function(t)
  local owner = t.scene:add(ms.entity {})
  local brief = ms.websocket(URL)
  brief:send("hello")
  brief:close()
  ms.websocket(URL, { owner = owner, on_close = error })
  local servers = t:sockets()
  owner:destroy()
  t:step()
  expect({ servers[1]:messages(), servers[1].closed, brief.ending.code, servers[2].closed }).to_equal {
    { "hello" },
    true,
    1000,
    true,
  }
end)

it("fails when nothing reads it", function(t)
  local socket = ms.websocket(URL)
  local server = t:sockets()[1]
  for _ = 1, 10001 do
    server:send("x")
  end
  t:step()
  expect(socket.ending.error).to_be("busy")
end)
