local ms = require("moonstage")
local project = require("project")
local worlds = require("worlds")

local MANIFEST = 'id = "extra"\nversion = "1.0.0"\napi = 1'

local function add_mod(t, files)
  local edits = { ["mods/extra/mod.toml"] = MANIFEST }
  for path, text in pairs(files) do
    edits["mods/extra/" .. path] = text
  end
  t:edit(edits)
  t:step()
end

it("lets a mod override a project", function(t)
  local function levels(value)
    return {
      project.level(
        "A",
        { project.layer("Walls", "IntGrid", { intGridCsv = { 0, value, 0, 0, 0, value, 0, 0 } }) }
      ),
    }
  end
  local map = worlds.tilemap(t, { map = project.load(t, levels(1)) })
  expect(map:can_see(4, 4, 28, 4)).to_be_false()
  add_mod(t, { ["assets/world.ldtk"] = project.text(levels(0)) })
  expect(map:can_see(4, 4, 28, 4)).to_be_true()
end)

it("takes back a mod's cells, lights, time scale and bus settings", function(t)
  t:edit("scripts/main.lua", function(old)
    return (
      old:gsub(
        "return ms.scene (%b{})",
        'local scene = ms.scene %1 scene:add(ms.grid { name = "grid", columns = 3, rows = 1 }) return scene'
      )
    )
  end)
  add_mod(t, {
    ["scripts/main.lua"] = [[
      local ms = require "moonstage"
      ms.audio.bus("music").low_pass = 500
      ms.on("scene_built", function(scene)
        scene.ambient, scene.time_scale = "gray", 0.5
        scene:add(ms.light { name = "lamp" })
        scene:find("grid"):set_cost(1, 0, false)
      end)
    ]],
  })
  local grid = t.scene:find("grid")
  local function state()
    return {
      grid:get_cost(1, 0),
      grid:get_cost(2, 0),
      t.scene:find("lamp") ~= nil,
      t.scene.time_scale,
      t.scene.ambient,
      ms.audio.bus("music").low_pass,
    }
  end
  grid:set_cost(2, 0, 4)
  expect(state()).to_equal { false, 4, true, 0.5, "#808080", 500 }
  ms.mod.disable("extra")
  t:step(2)
  expect(state()).to_equal { 1, 4, false, 1 }
end)

it("saves a mod's registered entities under its own names, and skips its others", function(t)
  add_mod(t, {
    ["scripts/main.lua"] = [[
      local ms = require "moonstage"
      local Pet, Spark = ms.entity:extend { tricks = 0 }, ms.entity:extend {}
      ms.save.register { Pet = Pet }
      ms.on("adopt", function(world)
        world:add(Pet { tricks = 2 })
        world:add(Spark {})
        world:add(ms.rect {})
      end)
    ]],
  })
  local world = t.scene:add(ms.entity {})
  ms.emit("adopt", world)
  local data, copy = ms.save.capture(world), t.scene:add(ms.entity {})
  expect({ #data.entities, data.entities[2].class, ms.save.restore(copy, data), copy:children()[1].tricks }).to_equal {
    2,
    "extra:Pet",
    {},
    2,
  }
  ms.mod.disable("extra")
  t:step(2)
  expect(ms.save.restore(copy, data)).to_equal {
    "extra:Pet: no class has this name now, so its entities were left out",
  }
end)
