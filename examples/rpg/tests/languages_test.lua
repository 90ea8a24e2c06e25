local Player = require "player"
local items = require "items"
local ms = require "moonstage"

local WREN = { en = "Wren", ja = "レン", ar = "رين" }

for tag, name in pairs(WREN) do
  local options = Player.start_in("Village")
  options.language = tag
  it("plays in " .. tag, options, function(t)
    local player = Player.new(t, "keys")
    player:skip_to(t.scene:find("wren-name"))
    t:press("e")
    t:step(2)
    expect(t.scene:find("speaker").text).to_be(name)
    expect(t.scene:find("line").text).never.to_contain("[")
    expect(t.scene:find("status").x > 240).to_be(tag == "ar")
  end)
end

it("moves the minimap when the language turns round", Player.start_in("Cave"), function(t)
  t:step(2)
  expect(t.scene:find("minimap").viewport[1]).to_be_greater_than(0.5)
  ms.language.current = "ar"
  t:step(2)
  expect(t.scene:find("minimap").viewport[1]).to_be_less_than(0.1)
end)

-- `moonstage check` does not see these ids.
it("has a message for each id in the map and the catalog", function()
  local Outdoors = require "world.outdoors"
  for _, place in ipairs { "Village", "Pass" } do
    for _, thing in ipairs(Outdoors { name = place }:children()) do
      for _, id in ipairs(thing.lines and { thing.name, unpack(thing.lines) } or { thing.text }) do
        assert(ms.language:has(id), id)
      end
    end
  end
  for id in pairs(items.CATALOG) do
    assert(ms.language:has("item-" .. id) and ms.language:has("item-" .. id .. "-description"), id)
  end
end)

it("speaks German with the mod", { language = "de-AT" }, function(t)
  expect(t.scene:find("new-game").text).to_be("Neues Spiel")
  expect(t.scene:find("hint").text).to_contain("Leertaste: Schwert")
end)

it("speaks English to a German without the mod", { language = "de", mods = {} }, function(t)
  expect({ t.scene:find("new-game").text, #ms.language.available }).to_equal { "New game", 3 }
end)
