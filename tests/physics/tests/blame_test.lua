-- An error from a script's mistake starts with that script's file and line, and never with the runtime's own.

local ms = require("moonstage")
local physics = require("physics")

local LATIN_1 = "gr\252n"

---Runs `attempt`, and adds its error to `strays` unless that starts with a line of this file.
local function try(strays, label, attempt)
  local ok, problem = pcall(attempt)
  if not ok and not tostring(problem):find("^tests/blame_test%.lua:%d+: ") then
    strays[#strays + 1] = label .. ": " .. tostring(problem):match("[^\n]*")
  end
end

describe("a pointer event that a script emits", function()
  for _, case in ipairs {
    { "button", "pointer_down" },
    { "toggle", "pointer_down" },
    { "slider", "pointer_down" },
    { "text_field", "pointer_down" },
    { "list", "wheel" },
    { "list", "drag" },
    { "stick", "pointer_down" },
  } do
    local kind, event = case[1], case[2]
    it("is refused by a " .. kind .. " as a " .. event .. " with no details", function(t)
      local widget = t.scene:add(ms[kind] {})
      physics.refuses(event, function()
        widget:emit(event)
      end)
      physics.refuses(event, function()
        widget:emit(event, 7)
      end)
      t:step()
    end)
  end
end)

describe("a name that is not UTF-8", function()
  it("is refused as a body's layer or mask, and the body keeps its own", function(t)
    local crate = physics.crate(t, 0, 0, { layer = "crates" })
    physics.refuses("UTF-8", function()
      crate.body.layer = LATIN_1
    end)
    physics.refuses("UTF-8", function()
      crate.body.mask = { "crates", LATIN_1 }
    end)
    physics.refuses("UTF-8", function()
      ms.circle { radius = 4, body = { layer = LATIN_1 } }
    end)
    t:step()
    expect(crate.body.layer).to_be("crates")
  end)

  it("is refused as a cast's mask", function(t)
    physics.refuses("UTF-8", function()
      t.scene:cast_ray(0, 0, 10, 10, { mask = LATIN_1 })
    end)
  end)

  it("is refused as a map's layer", function(t)
    t:edit(
      "assets/bare.tmx",
      '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        .. '<layer name="ground" width="1" height="1"><data encoding="csv">0</data></layer></map>'
    )
    local tilemap = t.scene:add(ms.tilemap { map = ms.load.tilemap("bare.tmx") })
    physics.refuses("UTF-8", function()
      tilemap.layer = LATIN_1
    end)
    physics.refuses("no tile layer", function()
      tilemap:get_tile(LATIN_1, 0, 0)
    end)
  end)
end)

describe("a wrong value is taken, or refused at the script's line,", function()
  local WRONG =
    { 0 / 0, math.huge, -1e30, 1e-300, -1, LATIN_1, "", true, {}, { 0 / 0, 1 }, { LATIN_1 }, print }

  ---Gives each wrong value to each key of what `make` returns, and steps after each.
  local function sweep(name, keys, make)
    it("in " .. name, function(t)
      local strays = {}
      for key in keys:gmatch("%S+") do
        for index, value in ipairs(WRONG) do
          local group = t.scene:add(ms.entity {})
          local subject = make(group)
          try(strays, key .. " = WRONG[" .. index .. "]", function()
            subject[key] = value
            t:step()
          end)
          group:destroy()
        end
      end
      expect(strays).to_equal {}
    end)
  end

  local function crate(group)
    return group:add(ms.rect { width = 8, height = 8, body = {} })
  end

  sweep("a body's entity", "x width scale rotation velocity_x name color hit_box body pin", crate)
  sweep("a body", "type density mass friction bounce layer mask gravity_scale damping", function(group)
    return crate(group).body
  end)
  sweep("a joint", "type a b a_x length lower motor_speed motor_force frequency", function(group)
    return group:add(ms.joint { a = crate(group) })
  end)
  sweep("the theme", "font font_size text accent radius padding gap", function(group)
    group:add(ms.column { ms.button { text = "Play" }, ms.slider {} })
    return ms.theme
  end)
  for _, case in ipairs {
    { "text", "text spans font font_size line_height outline reveal align width" },
    { "particles", "rate limit shape lifetime speed sizes colors" },
    { "button", "text theme width focused on_click" },
    { "slider", "value min max step" },
    { "text_field", "value placeholder max_length" },
    { "list", "scroll gap padding align height" },
    { "touch_button", "control text" },
  } do
    sweep("ms." .. case[1], case[2], function(group)
      return group:add(ms[case[1]] {})
    end)
  end
end)

describe("a mistake that shows later", function()
  local function blames(text, t, mistake)
    physics.refuses(text, function()
      mistake()
      t:step(5)
    end)
  end

  it("in a method that is given as a callback", function(t)
    blames("add's argument must be an entity", t, function()
      t.scene:after(0, t.scene.add)
    end)
  end)

  it("in a class whose update is no function", function(t)
    blames("update must be a function", t, function()
      t.scene:add(ms.rect:extend { update = true } {})
    end)
  end)

  it("in a modifier whose field has become infinite", function(t)
    blames("cannot drive health", t, function()
      local hero = t.scene:add(ms.rect:extend { health = 1 } {})
      hero:run(ms.by { health = 5, duration = 1 })
      hero.health = math.huge
    end)
  end)

  it("in a modifier of a property that is not set", function(t)
    blames("gap is not set", t, function()
      t.scene:add(ms.column {}):run(ms.by { gap = 5, duration = 1 })
    end)
  end)
end)
