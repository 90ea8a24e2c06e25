local graphics = require("graphics")
local ms = require("moonstage")

it("reloads a template", function(t)
  t:edit("assets/maps/a.tx", '<template><object type="old"/></template>')
  local map = graphics.map(t, '<objectgroup name="things"><object template="a.tx"/></objectgroup>')
  expect(map:objects()[1].type).to_be("old")
  t:edit("assets/maps/a.tx", '<template><object type="new"/></template>')
  expect(map:objects()[1].type).to_be("new")
end)

describe("a game with every kind of asset", function()
  before_each(function(t)
    t:edit(
      "scripts/other.lua",
      [[
      local ms = require "moonstage"
      local other = {}
      function other.resources(load)
        return { map = load.tilemap("maps/level.tmx"), hero = load.sheet("images/hero.aseprite"), tune = load.music("sounds/long.flac"), hum = load.sound("sounds/sine.wav") }
      end
      function other.scene(res)
        local scene = ms.scene {}
        scene:add(ms.tilemap { name = "level", map = res.map }):set_tile("ground", 1, 1, 3)
        scene:add(ms.sprite { image = res.hero }):animate { tag = "walk" }
        scene:add(ms.particles { name = "smoke", rate = 60, lifetime = 9 })
        ms.audio.play_music(res.tune, { volume = 0.5 })
        res.hum:play { loop = true, volume = 0.25 }
        return scene
      end
      return other]]
    )
    ms.director.replace("other")
    t:step(10)
    t.scene:find("level"):set_tile("ground", 0, 0, 2)
    t:sounds()
  end)

  for _, path in ipairs {
    "scripts/other.lua",
    "assets/maps/level.tmx",
    "assets/tilesets/tiles.tsx",
    "assets/sounds/long.flac",
    "assets/images/hero.aseprite",
  } do
    it("is not changed by saving " .. path, function(t)
      local function state()
        local level = t.scene:find("level")
        return {
          t:hash(),
          t.scene:find("smoke").count,
          level:get_tile("ground", 0, 0),
          (t:mix(0.02)),
          (level:get_tile("ground", 1, 1)),
        }
      end
      local before = state()
      -- The bytes change and the meaning does not: a layer's name, the encoder's name, or a blank line.
      local old = t:read(path)
      local new = path:find("aseprite") and old:gsub("body", "skin")
        or path:find("flac") and old:gsub("reference", "Reference")
        or old .. "\n"
      expect(new == old).to_be_false()
      t:edit(path, new)
      expect(state()).to_equal(before)
      expect(t:sounds()).to_equal {}
    end)
  end

  it("sounds the same after a rewind, and starts no sound again", function(t)
    local function listen()
      t:step(5)
      return (t:mix(0.02))
    end
    local heard = listen()
    t:rewind(5)
    expect(t:sounds()).to_equal {}
    expect(listen()).to_equal(heard)
    expect(listen()).never.to_equal(heard)
  end)

  it("takes new settings and tiles from its script", function(t)
    local count = t.scene:find("smoke").count
    t:edit("scripts/other.lua", function(text)
      return (text:gsub("rate = 60", "rate = 600"):gsub("1, 1, 3", "1, 1, 4"))
    end)
    t:step(6)
    expect(t.scene:find("smoke").count).to_be_near(count + 60, 1)
    expect((t.scene:find("level"):get_tile("ground", 1, 1))).to_be(4)
    expect((t.scene:find("level"):get_tile("ground", 0, 0))).to_be(2)
  end)
end)
