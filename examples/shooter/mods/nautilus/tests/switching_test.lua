local ms = require("moonstage")

local ITS_OWN = "The Old Shells"
local THE_GAMES = { "The Shelf", "Urchin Garden", "The Hunting Ground", "The Bloom" }
local PLAY = { scene = "scenes.play" }
-- In ticks from a wave's start. Its title shows for a second before its first enemy comes.
local MOMENTS = { ["under the title of"] = 10, ["amid"] = 100 }
local WAYS = { off = { "disable" }, on = { "enable" }, ["off and on"] = { "disable", "enable" } }

local function switch(t, ...)
  for _, how in ipairs { ... } do
    ms.mod[how]("nautilus")
    t:step()
  end
end

-- Plays to the angler, and switches the mod some ticks into one wave. Returns the titles of the game's waves, and how
-- often the mod's came.
local function play(t, title, ticks, switches)
  local dive, titles, own_count, current, has_boss = t.scene:find("dive"), {}, 0, nil, false
  dive:on("wave", function(_, wave)
    current = wave
    if wave == ITS_OWN then
      own_count = own_count + 1
    else
      table.insert(titles, wave)
    end
  end)
  dive:on("boss", function()
    has_boss = true
  end)
  local function clear_until(condition)
    t:step_until(function()
      for _, enemy in ipairs(dive.enemies:children()) do
        enemy:destroy()
      end
      return condition()
    end, 6000)
  end

  if switches[1] == "enable" then
    switch(t, "disable")
  end
  clear_until(function()
    return current == title
  end)
  t:step(ticks)
  expect(current).to_be(title)
  switch(t, unpack(switches))
  clear_until(function()
    return has_boss
  end)
  return titles, own_count
end

for _, title in ipairs { ITS_OWN, unpack(THE_GAMES) } do
  for moment, ticks in pairs(MOMENTS) do
    for way, switches in pairs(WAYS) do
      -- The mod's wave cannot begin while the mod is off.
      if title ~= ITS_OWN or way ~= "on" then
        it(("has each wave once, if switched %s %s %s"):format(way, moment, title), PLAY, function(t)
          local titles, own_count = play(t, title, ticks, switches)
          local goes_in_time = way == "off" and (title == THE_GAMES[1] or title == THE_GAMES[2])
          expect(titles).to_equal(THE_GAMES)
          expect(own_count).to_be(goes_in_time and 0 or 1)
        end)
      end
    end
  end
end
