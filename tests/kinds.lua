-- What kinds_test.lua needs: the kinds and their members, and games that hold one entity.

local ms = require("moonstage")

local kinds = {}

---A kind needs an entry only if `ms.NAME { x = 32, y = 32, width = 40, height = 30 }` would not show it well.
local EXAMPLES = {
  camera = "scene.camera",
  scene = "scene",
  joint = "add(ms.joint { a = crate, b = post })",
  layer = "add(ms.layer {})",
  line = "add(ms.line { x = 12, y = 17, points = { { 0, 0 }, { 40, 0 }, { 20, 30 } }, thickness = 6 })",
  mesh = "add(ms.mesh { x = 12, y = 17, vertices = { { 0, 0 }, { 40, 0, 1, 0 }, { 20, 30, 0, 1 } }, image = res.sheet })",
  polygon = "add(ms.polygon { x = 12, y = 17, points = { { 0, 0 }, { 40, 0 }, { 20, 30 } } })",
  -- Particles are random, and outlast an edit.
  particles = "add(ms.particles { x = 32, y = 32, limit = 0, emitting = false })",
  sprite = "add(ms.sprite { x = 32, y = 32, width = 40, height = 30, image = res.sheet })",
  text = 'add(ms.text { x = 32, y = 32, text = "ab cd", font_size = 20 })',
  tilemap = "add(ms.tilemap { x = 32, y = 32, map = res.map })",
}

---Tried in turn for a property, after the strings that its type names.
kinds.VALUES = {
  "true",
  "false",
  "2",
  "0.5",
  '"#336699"',
  '"ground"',
  '"pad_east"',
  "{ radius = 5 }",
  "{ font_size = 9 }",
  "{ 0, 0, 0.5, 0.5 }",
  "{ { 0, 0 }, { 30, 5 }, { 5, 25 } }",
  "{ 3, 2, 1 }",
  '{ { "x", color = "red" }, "y" }',
  "function() end",
  "res.image",
  "res.other_map",
  "res.effect",
  "spare",
  "scene",
}

local GAME = [[
local ms = require "moonstage"
local game = {}
function game.resources(load)
  return {
    sheet = load.sheet("kinds.svg", { columns = 2 }),
    image = load.image("kinds.svg"),
    map = load.tilemap("kinds.tmx"),
    other_map = load.tilemap("kinds.tmx", { filter = "nearest" }),
    effect = load.effect("kinds.wgsl"),
  }
end
function game.scene(res)
  local scene = ms.scene { background = "#000000", gravity_y = 0 }
  local function add(entity) return scene:add(entity) end
  local function body() return add(ms.entity { x = -99, width = 9, height = 9, body = { sensor = true } }) end
  local crate = body()
  local post = body()
  local spare = body()
  scope = { ms = ms, res = res, scene = scene, add = add, crate = crate, post = post, spare = spare }
  %s
  return scene
end
return game]]

local FILES = {
  ["runtime.toml"] = "[window]\nwidth = 64\nheight = 64",
  ["assets/kinds.svg"] = '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="8">'
    .. '<path d="M0 0H16V8H0Z" fill="white"/><path d="M0 0H3V4H0Z M8 4H16V8H8Z" fill="red"/></svg>',
  ["assets/kinds.tmx"] = '<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">'
    .. '<tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="2" columns="2"><image source="kinds.svg"/></tileset>'
    .. '<layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>',
  ["assets/kinds.wgsl"] = "fn effect(pixel: Pixel) -> vec4f { return sample(pixel.uv).bgra; }",
}

---@type string[]
kinds.NAMES = { "camera" }
for name, value in pairs(ms) do
  kinds.NAMES[#kinds.NAMES + 1] = getmetatable(value) == "class" and name or nil
end

---An expression that gives an entity of the kind, in the scene.
function kinds.example(name)
  return EXAMPLES[name] or "add(ms." .. name .. " { x = 32, y = 32, width = 40, height = 30 })"
end

---Saves a game whose scene runs `code`.
function kinds.edit(t, code)
  t:edit("scripts/main.lua", GAME:format(code))
end

---Puts a blank game in place of the showcase.
function kinds.install(t)
  FILES["scripts/main.lua"] = GAME:format("")
  t:edit(FILES)
end

---Runs `code` during play, with the names that it would have in the scene's build.
function kinds.play(code)
  return assert(load(code, "=play", "t", _G.scope))()
end

---The properties that docs/api/moonstage.lua declares for a kind, each with the strings that its type allows, and its
---methods. Those of every entity are listed only for "entity".
function kinds.members(t, name)
  local text, properties, methods = t:read("docs/api/moonstage.lua"):gsub("\r", ""), {}, {}
  local class = ("_" .. name):gsub("_(.)", string.upper)
  repeat
    local parent, fields = text:match("\n%-%-%-@class ms%." .. class .. "%f[:\n]([^\n]*)(.-)\n\n")
    for key, type in fields:gmatch("@field ([%w_]+)%?? (%S+)") do
      local alias = text:match("@alias " .. type:match("[%w.]*") .. "(%s.-)\n\n") or type
      properties[key] = {}
      for choice in alias:gmatch('"[%w_]+"') do
        table.insert(properties[key], choice)
      end
    end
    for method in text:gmatch("\nfunction " .. class .. ":([%w_]+)") do
      methods[#methods + 1] = method
    end
    class = parent:match("ms%.(%w+)")
  until not class or class == "Entity"
  return properties, methods
end

---The properties to try on a kind. Those of every entity are tried on a rect, where they show.
function kinds.properties_to_try(t, name)
  local properties = name ~= "entity" and kinds.members(t, name) or {}
  for key, choices in pairs(name == "rect" and kinds.members(t, "entity") or {}) do
    properties[key] = choices
  end
  return properties
end

---Calls `visit` with points all over the view.
function kinds.each_point(visit)
  for y = 1, 63, 3 do
    for x = 1 + y % 2, 63, 3 do
      visit(x, y)
    end
  end
end

---What a player could tell of an entity after a tick that takes no time: the picture, and where it is hit.
function kinds.observe(t, entity)
  t:step(1, 0)
  local seen = {}
  kinds.each_point(function(x, y)
    local mark = entity and entity:contains(x, y) and "*" or " "
    seen[#seen + 1] = string.format("%02x%02x%02x", t:pixel(x, y)) .. mark
  end)
  return table.concat(seen)
end

return kinds
