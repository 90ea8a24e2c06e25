local Player = require "player"

local player, hero

local function change(t, path, old, new)
  return t:edit(path, function(text)
    local changed, count = text:gsub(old, new)
    expect(count).to_be(1)
    return changed
  end)
end

local function state()
  return { hero.x, hero.y, hero.score, hero.hearts, hero.parent.child_count }
end

describe("an edit in mid-play", function()
  before_each(function(t)
    t:press("enter")
    t:step()
    player = Player.new(t)
    player:run_to(18)
    hero = player.hero
    expect(hero.score).to_be(50)
  end)

  it("changes the hero's speed, and keeps its place, its score and the gems taken", function(t)
    local before = state()
    expect(change(t, "scripts/hero.lua", "RUN_SPEED = 110", "RUN_SPEED = 180")).to_equal {}
    expect(state()).to_equal(before)
    t:step(10)
    expect(hero.velocity_x).to_be(180)
  end)

  it("moves an object of the map, and keeps the rest", function(t)
    local before = state()
    change(t, "assets/maps/meadow/level.tmx", 'type="flag" x="1632"', 'type="flag" x="368"')
    expect(state()).to_equal(before)
    expect(t.scene:find("flag").x).to_be(384)
  end)

  it("leaves the hash as it was, if it has no effect", function(t)
    local before = t:hash()
    for _, path in ipairs { "scripts/hero.lua", "scripts/level.lua", "scripts/enemies.lua" } do
      t:edit(path, "-- A comment.\n" .. t:read(path))
    end
    expect(t:hash()).to_be(before)
  end)
end)
