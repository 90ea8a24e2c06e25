local ms = require "moonstage"
local props = require "game:props"

local BOTH = { scene = "level", mods = { "collector", "daredevil" } }

local function visit(t, thing)
  local hero = t.scene:find("hero")
  hero.x, hero.y = thing.x, thing.y
  t:step(3)
end

-- Takes the first gem as if it were the level's last.
local function take_last_gem(t)
  local gem = t.scene:find("gem 4")
  for _, thing in ipairs(gem.parent:children()) do
    if thing:is(props.Gem) and thing ~= gem then
      thing:destroy()
    end
  end
  visit(t, gem)
end

local function go_to_title(t)
  ms.director.replace("game:main")
  t:step()
end

local function is_earned(t, name)
  return t.scene:find(name):find("medal").visible
end

it("awards the hundredth gem", { scene = "level" }, function(t)
  ms.save.set("gems", 98)
  visit(t, t.scene:find("gem 4"))
  expect(ms.save.get("total")).to_be_nil()
  visit(t, t.scene:find("gem 5"))
  expect(ms.save.keys()).to_equal { "gems", "total" }
end)

it("awards a level's last gem, apart from another mod's badge with the same id", BOTH, function(t)
  take_last_gem(t)
  expect(ms.save.get("level")).to_be_true()
  go_to_title(t)
  expect({ is_earned(t, "collector level"), is_earned(t, "daredevil level") }).to_equal { true, false }
end)

describe("switched off", function()
  local function switch(t, how)
    ms.mod[how]("collector")
    t:step()
  end

  it("takes its notice away, and leaves the other mod's", BOTH, function(t)
    take_last_gem(t)
    visit(t, t.scene:find("flag"))
    local own, other = t.scene:find("badge notice 1"), t.scene:find("badge notice 2")
    switch(t, "disable")
    expect({ own.alive, other.alive }).to_equal { false, true }
  end)

  it("leaves the other mod's badges to be earned", BOTH, function(t)
    t:step(5)
    switch(t, "disable")
    take_last_gem(t)
    expect(t.scene:find("badge notice 1")).to_be_nil()
    visit(t, t.scene:find("flag"))
    go_to_title(t)
    expect(is_earned(t, "daredevil level")).to_be_true()
  end)

  it("takes only its badges off the title, and has them again when it is on", BOTH, function(t)
    take_last_gem(t)
    visit(t, t.scene:find("flag"))
    go_to_title(t)
    switch(t, "disable")
    expect(t.scene:find("collector level")).to_be_nil()
    expect(t.scene:find("collector total")).to_be_nil()
    expect({ is_earned(t, "daredevil level"), is_earned(t, "daredevil close_call") }).to_equal { true, false }
    switch(t, "enable")
    expect({ is_earned(t, "collector level"), is_earned(t, "collector total") }).to_equal { true, false }
  end)
end)
