local ui = require("ui")

local GAME = [[
local ms = require "moonstage"
return { scene = function()
  local scene, bag = ms.scene {}, { "ring" }
  ms.theme.surface = ms.load.image("skin.svg")
  scene.hud:add(ms.column { pin = "center",
    ms.text_field { name = "field", focused = true, lines = 2 },
    ms.drop_down { name = "choice", options = { "a", "b" } },
    ms.tabs { name = "tabs", titles = { "One", "Two" }, ms.label { text = 1 }, ms.label { name = "two", text = 2 } },
    ms.inventory { name = "bag", items = bag, size = 2 },
  })
  return scene
end }]]
local SKIN =
  '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0H8V8H0Z" fill="%s"/></svg>'

local function find(t, name)
  return t.scene.hud:find(name)
end

before_each(function(t)
  t:edit { ["scripts/main.lua"] = GAME, ["assets/skin.svg"] = SKIN:format("red") }
  t:step()
  t:type("sir robin")
  ui.press(t, "tab", "enter", "down", "enter", "tab", "right", "tab", "space", "right", "space")
end)

it("keeps what the player has done through an edit", function(t)
  local hash = t:hash()
  t:edit("scripts/main.lua", "-- A comment.\n" .. GAME)
  expect(t:hash()).to_be(hash)
  t:edit(
    "scripts/main.lua",
    (GAME:gsub("size = 2", "size = 4"):gsub('"b"', '"b", "c"'):gsub("Two", "Second"))
  )
  t:step()
  local slots = find(t, "bag"):children()
  expect({ find(t, "field").value, find(t, "choice").value, find(t, "two").visible, #slots, slots[2].item }).to_equal {
    "sir robin",
    "b",
    true,
    4,
    "ring",
  }
  ui.press(t, "space", "right", "right", "space")
  expect(slots[4].item).to_be("ring")
end)

it("keeps a drag and an open list going", function(t)
  ui.press(t, "space", "left")
  t:edit("scripts/main.lua", (GAME:gsub("One", "First")))
  ui.press(t, "space", "up", "up", "enter", "up")
  t:edit("scripts/main.lua", GAME)
  ui.press(t, "enter")
  expect({ find(t, "bag").items, find(t, "choice").value }).to_equal { { "ring" }, "a" }
end)

it("shows a saved skin", function(t)
  t:edit("assets/skin.svg", SKIN:format("blue"))
  t:step()
  expect(ui.color(t, find(t, "choice"):to_scene(0, 0))).to_be("0000ff")
end)

it("rewinds into the middle of a drag", function(t)
  t:rewind(1)
  expect(find(t, "bag").items).to_equal { "ring" }
  ui.press(t, "space")
  expect(find(t, "bag").items).to_equal { [2] = "ring" }
end)
