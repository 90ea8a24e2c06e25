local support = require("support")

local function change(t, path, old, new)
  return t:edit(path, function(text)
    local edited, count = text:gsub(old, new)
    assert(count == 1, "the text to edit has moved")
    return edited
  end)
end

it("takes a new speed in mid-play, and keeps the dive as it stands", support.PLAY, function(t)
  local dive = t.scene:find("dive")
  t:key_down("z")
  t:step(400)
  local score, jelly, bullets = dive.score, t.scene:find("jelly"), dive.bullets.child_count
  local x = jelly.x
  expect(score * bullets).to_be_greater_than(0)

  expect(change(t, "scripts/world/submarine.lua", "speed = 300", "speed = 600")).to_equal {}
  expect({ dive.score, jelly.x, dive.bullets.child_count }).to_equal { score, x, bullets }
  t:key_down("right")
  t:step(6)
  expect(dive.submarine.x).to_be_near(210)
end)

it("takes a new wave further down", support.PLAY, function(t)
  t:step(120)
  t.scene:find("submarine").hull = 50
  change(t, "scripts/waves.lua", "Urchin { y = 140 }", "Urchin { y = 77 }")
  t:key_down("z")
  t:step_until(function()
    return t.scene:find("urchin")
  end)
  expect(t.scene:find("urchin").y).to_be(77)
end)

it("is not changed by a comment in the middle of the angler's attack", support.BOSS, function(t)
  t:step(300)
  local before = t:hash()
  for _, path in ipairs { "scripts/enemies/angler.lua", "scripts/world/dive.lua" } do
    expect(t:edit(path, "-- A comment.\n" .. t:read(path))).to_equal {}
  end
  expect(t:hash()).to_be(before)
end)
