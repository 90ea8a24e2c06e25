-- A reload and a rewind repeat code, and must send nothing.

local ms = require("moonstage")

local GAME = [[
local ms = require "moonstage"
local game = {}
function game.scene()
  local scene = ms.scene {}
  ms.http.post("https://example.com/start", { body = "1" }, function(reply) scene.data.heard = "old " .. reply.body end)
  local socket = ms.websocket("wss://example.com", { on_message = function(_, data) scene.data.said = "old " .. data end })
  socket:send("hello")
  ms.open_link("https://example.com")
  -- more
  scene:on("key_down", function()
    ms.http.post("https://example.com/key", function(reply) scene.data.key = reply.body end)
    socket:send("key")
  end)
  return scene
end
return game]]

for _, scene in ipairs { "main", "level" } do
  describe("in " .. scene .. ",", function()
    local path, request, server = "scripts/" .. scene .. ".lua", nil, nil

    before_each(function(t)
      t:edit(path, GAME)
      if scene ~= "main" then
        ms.director.push(scene)
      end
      t:step()
      request, server = t:requests()[1], t:sockets()[1]
      expect(server:messages()).to_equal { "hello" }
      t:links()
      t:step(61)
    end)

    local function expect_silence(t)
      expect({ t:requests(), t:sockets(), server:messages(), t:links() }).to_equal { {}, {}, {}, {} }
    end

    it("an edit sends nothing again, and reaches the callbacks that wait", function(t)
      t:edit(path, (GAME:gsub("old", "new")))
      request:reply { body = "a" }
      server:send("b")
      t:step()
      expect(t.scene.data).to_equal { heard = "new a", said = "new b" }
      t:edit(path, (GAME:gsub('body = "1"', 'body = "2"'):gsub("hello", "hi")))
      t:edit(path, "\n" .. GAME)
      t:step()
      expect_silence(t)
      t:press("a")
      t:step()
      expect(server:messages()).to_equal { "key" }
    end)

    it("an edit that fails sends nothing", function(t)
      expect(
        pcall(t.edit, t, path, (GAME:gsub("%-%- more", 'ms.http.get("https://example.com/new") error("no")')))
      ).to_be(false)
      t:step()
      expect_silence(t)
    end)

    it("a request that an edit adds is sent once", function(t)
      local edited = GAME:gsub(
        "%-%- more",
        'ms.http.get("https://example.com/new", function(reply) scene.data.new = reply.status end)'
      )
      t:edit(path, edited)
      t:edit(path, "\n" .. edited)
      local sent = t:requests()
      expect({ #sent, sent[1].url }).to_equal { 1, "https://example.com/new" }
      sent[1]:reply()
      t:step()
      expect(t.scene.data.new).to_be(200)
    end)

    it("a socket whose address is edited connects again, and one whose host is taken away ends", function(t)
      t:edit(path, (GAME:gsub("wss://example.com", "%0/other")))
      t:step()
      local opened = t:sockets()
      expect({ #opened, opened[1].url, opened[1]:messages(), server.closed }).to_equal {
        1,
        "wss://example.com/other",
        { "hello" },
        true,
      }
      t:edit("runtime.toml", (t:read("runtime.toml"):gsub('"example.com", ', "")))
      t:step()
      expect(opened[1].closed).to_be(true)
    end)

    it("a rewind brings back the replies, and sends nothing", function(t)
      t:press("a")
      t:step()
      t:requests()[1]:reply { body = "recorded" }
      server:messages()
      t:step(5)
      t:rewind(2)
      expect(t.scene.data.key).to_be("recorded")
      expect_silence(t)
    end)
  end)
end
