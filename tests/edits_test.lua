-- Follows each suggestion as a visitor would: by what the screen says.
local tour = require "tour"

local function read(name, key)
  return function(t)
    return t.scene:find(name)[key]
  end
end

local function last_child(t, name)
  local children = t.scene:find(name):children()
  return children[#children]
end

-- By module: something that play has changed, and that an edit must keep.
local STATE = {
  main = read("spirit", "caught"),
  ["stops.starfall"] = read("score", "text"),
  ["stops.physics"] = function(t)
    return { t.scene:find("moon").x, last_child(t, "crates").y }
  end,
  ["stops.particles"] = read("flames", "count"),
  ["stops.lighting"] = read("spirit", "x"),
  ["stops.text"] = function(t)
    return { t.scene:find("page").text, t.scene:find("speech").reveal }
  end,
  ["stops.modifiers"] = read("racer", "x"),
  ["stops.widgets"] = read("size", "value"),
}

-- By constant: a check that fails before the edit, and passes after it.
local EFFECTS = {
  MOON_SIZE = function(t)
    return t.scene:find("moon").scale == 1.8
  end,
  TITLE = function(t)
    return t.scene:find("title").text == "My game"
  end,
  STARS_AT_ONCE = function(t)
    t:step(60)
    return t.scene:find("stars").child_count > 12
  end,
  FALL_SPEED = function(t)
    t:step(30)
    return last_child(t, "stars").velocity_y < 80
  end,
  GRAVITY = function(t)
    t:step(150)
    return last_child(t, "crates").y < 330
  end,
  ROPE_LENGTH = function(t)
    t:step(90)
    local moon = t.scene:find("moon")
    return math.sqrt((moon.x - 480) ^ 2 + (moon.y - 58) ^ 2) < 225
  end,
  FLAME = function(t)
    local red, _, blue = t:pixel(480, 420)
    return blue > red
  end,
  WIND = function(t)
    return t.scene:find("embers").gravity_x == 300
  end,
  DARKNESS = function(t)
    return t:pixel(480, 60) > 25
  end,
  RIPPLE = function(t)
    return t.scene:find("picture").effect_ripple == 30
  end,
  HEADLINE = function(t)
    local letters = t.scene:find("headline"):children()
    table.sort(letters, function(a, b)
      return a.x < b.x
    end)
    local word = ""
    for _, letter in ipairs(letters) do
      word = word .. letter.text
    end
    return word == "Hello, world!"
  end,
  INK = function(t)
    t:step()
    return last_child(t, "headline").color == "#7fffc4" and t.scene:find("speech").spans[2].color == "#7fffc4"
  end,
  -- Only an elastic ease overshoots the ends of the track.
  EASE = function(t)
    local furthest = 0
    for _ = 1, 290 do
      t:step()
      furthest = math.max(furthest, t.scene:find("racer").x)
    end
    return furthest > 760
  end,
  SECONDS = function(t)
    local linear, fastest = t.scene:find("lanes"):children()[2]:find("racer"), 0
    t:step()
    for _ = 1, 40 do
      local x = linear.x
      t:step()
      fastest = math.max(fastest, math.abs(linear.x - x))
    end
    return math.abs(fastest * 60 - 380 / 5) < 1
  end,
  ACCENT = function(t)
    t:step()
    local red, green = t:pixel(t.scene:find("size"):to_scene(-10, 0))
    return green > red + 100
  end,
  CORNERS = function(t)
    return t.scene:find("panel").theme.radius == 22
  end,
}

---Puts the suggested value on the line that the screen names, which must hold the code that the screen shows.
local function follow_suggestion(t, name)
  local path, row = t.scene:find("file").text:match("%S+%.lua"), t.scene:find(name)
  local number = tonumber(row:find("line").text:match("%d+"))
  local old, value = row:find("code").text:match("^(.-)  →  (.*)$")
  local lines = {}
  for line in t:read(path):gmatch("(.-)\r?\n") do
    table.insert(lines, line)
  end
  expect(lines[number]).to_be(old)
  lines[number] = "local " .. name .. " = " .. value
  for _, note in ipairs(t:edit(path, table.concat(lines, "\n"))) do
    -- A shorter headline has fewer letters on the wave.
    expect(name == "HEADLINE" and note:match("%.y: .* dropped$") and note).to_be(note)
  end
  expect(row:find("code").text).to_be(lines[number])
  expect(row:find("effect").text).to_contain("✓")
end

for _, stop in ipairs(tour) do
  for _, edit in ipairs(stop.edits) do
    it(
      stop.title .. " takes the edit of " .. edit.name .. ", and keeps its state",
      { scene = stop.module },
      function(t)
        local state = STATE[stop.module]
        local fresh = state(t)
        if stop.module == "stops.lighting" or stop.module == "stops.widgets" then
          t:key_down("right")
        elseif stop.module == "stops.text" then
          t:press("space")
        end
        t:step(190)
        expect(EFFECTS[edit.name](t)).to_be_false()
        local played = state(t)
        expect(played).never.to_equal(fresh)

        follow_suggestion(t, edit.name)
        expect(state(t)).to_equal(played)
        expect(EFFECTS[edit.name](t)).to_be_true()
      end
    )
  end
end
