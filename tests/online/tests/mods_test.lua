local ms = require("moonstage")

local WITH_MOD, URL = { mods = { "ladder" } }, "https://ladder.example.org/top"

local function as_mod(code)
  local result = {}
  ms.emit("run", code, result)
  return result[2], result[1]
end

local function outcome(t, code)
  local request = as_mod(code)
  local sent = t:requests()
  t:step()
  return sent[1] and "sent" or request.reply.error
end

local GET = 'local request = ms.http.get("' .. URL .. '") return request'

it("reaches its hosts only once the player has allowed it in the menu", WITH_MOD, function(t)
  expect({ outcome(t, GET), (as_mod('return ms.open_link("' .. URL .. '")')) }).to_equal { "forbidden", false }
  ms.mod.open_menu()
  t:step()
  t:press("down")
  t:press("enter")
  t:step()
  t:press("escape")
  t:step()
  expect({ outcome(t, GET), ms.mod.list()[1].online, ms.http.allows(URL) }).to_equal { "sent", true, false }
end)

it("cannot flip the switch itself", WITH_MOD, function(t)
  ms.mod.open_menu()
  t:step()
  _G.switch = t.scene.hud:find("ladder online")
  as_mod('ms.mod.globals("game").switch:emit("change", true)')
  t:step()
  expect(outcome(t, GET)).to_be("forbidden")
end)

it("does not get the game's hosts or its clipboard by way of the game", WITH_MOD, function(t)
  t:allow_online("ladder")
  expect(as_mod('return game.ms.http.allows("https://example.com")')).to_be(false)
  for _, code in ipairs { "ms.clipboard.get()", 'game.ms.clipboard.set("a")', "game.paste()" } do
    expect(as_mod(code)).to_contain("a mod cannot use the clipboard")
  end
  _G.lent = { load = load, setfenv = setfenv }
  for _, code in ipairs { 'load("return 1")', "setfenv(function() end, {})" } do
    expect(as_mod('local disguised = ms.mod.globals("game").lent.' .. code)).to_contain(
      "cannot run with the globals of another"
    )
  end
end)

it("must ask again when an update adds a host", WITH_MOD, function(t)
  t:allow_online("ladder")
  t:edit("mods/ladder/mod.toml", (t:read("mods/ladder/mod.toml"):gsub('org"', 'org", "more.example.org"')))
  expect(outcome(t, GET)).to_be("forbidden")
end)

for name, stop in pairs {
  ["switched off"] = function()
    ms.mod.disable("ladder")
  end,
  ["no longer allowed"] = function(t)
    t:allow_online("ladder", false)
  end,
} do
  it("loses its sockets when it is " .. name, WITH_MOD, function(t)
    t:allow_online("ladder")
    as_mod('ms.websocket("wss://ladder.example.org")')
    local server = t:sockets()[1]
    stop(t)
    t:step(2)
    expect(server.closed).to_be_true()
  end)
end

it("cannot go online from a function that the game calls itself", WITH_MOD, function(t)
  _G.socket = ms.websocket("wss://a.cdn.example.com")
  local listener = as_mod([[return function()
    local request, is_sent = game.fetch("https://a.cdn.example.com"), game.say(ms.mod.globals("game").socket)
    return request, is_sent
  end]])
  local request, is_sent = listener()
  t:step(2)
  expect({ request.reply.error, is_sent, t:requests(), t:sockets()[1]:messages() }).to_equal {
    "forbidden",
    false,
    {},
    {},
  }
end)

it("leaves the game online inside a function that it wraps", WITH_MOD, function(t)
  as_mod(
    'ms.mod.wrap(game, "fetch", function(original, url) local request = original(url) return request end)'
  )
  require("main").fetch("https://example.com")
  expect(t:requests()).to_have_length(1)
end)
