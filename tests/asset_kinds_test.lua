-- What every kind of asset must do. Each function of `load` needs a sample here.

local ms = require("moonstage")

local GRAPHICS, SOUNDS = "tests/graphics/assets/", "tests/audio/assets/sounds/"

-- By loader: two files that differ, as paths or as texts, and an expression that tells them apart.
local SAMPLES = {
  image = { GRAPHICS .. "images/quarters.png", GRAPHICS .. "images/yellow_strip.png", "asset.width" },
  sheet = {
    GRAPHICS .. "images/lights.gif",
    GRAPHICS .. "images/yellow_strip.png",
    "asset.width",
    ending = "gif",
  },
  sound = { SOUNDS .. "sine.wav", SOUNDS .. "long.flac", "asset.duration" },
  music = { SOUNDS .. "sine.wav", SOUNDS .. "long.flac", "asset.duration" },
  font = {
    GRAPHICS .. "fonts/latin.ttf",
    GRAPHICS .. "fonts/narrow.otf",
    'ms.measure_text("AAAA", { font = asset })',
  },
  effect = {
    GRAPHICS .. "effects/swap.wgsl",
    GRAPHICS .. "effects/tint.wgsl",
    "#asset:uniforms()",
  },
  tilemap = {
    '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"/>',
    '<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8"/>',
    "asset.width",
  },
  tileset = {
    '<tileset tilewidth="8" tileheight="8"/>',
    '<tileset tilewidth="9" tileheight="8"/>',
    "asset.tile_width",
  },
  text = { "one", "three", "#asset", is_data = true },
  json = { '{ "hp": 1 }', '{ "hp": 2 }', "asset.hp", is_data = true },
  toml = { "hp = 1", "hp = 2", "asset.hp", is_data = true },
  csv = { "hp\n1", "hp\n2", "asset[1].hp", is_data = true },
}
local WITHOUT_FILE = { blank = true, thumbnail = true, unload = true, list = true }

local GAME = [[
local ms = require "moonstage"
return {
  resources = function(load) return load.%s("%s") end,
  scene = function(asset) return ms.scene { data = { seen = require("reader")(asset) } } end,
}]]

for loader in pairs(ms.load) do
  describe("load." .. loader, function()
    if WITHOUT_FILE[loader] then
      return
    end
    local sample = SAMPLES[loader] or error("tests/asset_kinds_test.lua has no sample for load." .. loader)
    local name = "sample." .. (sample.ending or loader)
    local reader = 'local ms = require "moonstage" return function(asset) return (' .. sample[3] .. ") end"
    local read = assert(load(reader))()

    local function contents(t, version)
      return sample[version]:find("^tests/") and t:read(sample[version]) or sample[version]
    end

    before_each(function(t)
      t:edit("assets/" .. name, contents(t, 1))
    end)

    it("gives a reload's build all that the real one would get", function(t)
      local wanted = read(ms.load[loader](name))
      t:edit {
        ["scripts/main.lua"] = GAME:format(loader, name),
        ["scripts/reader.lua"] = reader,
      }
      expect(t.scene.data.seen).to_equal(wanted)
    end)

    it("is overridden by a mod", function(t)
      local first = read(ms.load[loader](name))
      t:edit {
        ["mods/a/mod.toml"] = 'id = "a"\nversion = "1.0.0"',
        ["mods/a/assets/" .. name] = contents(t, 2),
      }
      expect(read(ms.load[loader](name))).never.to_equal(first)
    end)

    it("names a file that is missing", function()
      expect(function()
        read(ms.load[loader]("missing/" .. name))
      end).to_fail("missing/" .. name)
    end)

    -- Data is plain values, which belong to the script.
    if sample.is_data then
      return
    end

    it("takes a saved file", function(t)
      local asset = ms.load[loader](name)
      local first = read(asset)
      t:edit("assets/" .. name, contents(t, 2))
      expect(read(asset)).never.to_equal(first)
    end)

    it("is freed, and comes back when it is used again", function(t)
      local before, asset = t:stats().images, ms.load[loader](name)
      local first = read(asset)
      expect(t:stats().images).to_be(before + 1)
      ms.load.unload(asset)
      expect(t:stats().images).to_be(before)
      expect(read(asset)).to_equal(first)
    end)
  end)
end
