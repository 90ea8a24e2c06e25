-- Holds for any game: tests/rust/rewinding.rs adds it to each example.

local KEYS = { "left", "right", "up", "down", "space", "enter", "z", "x", "a", "d", "1", "2" }
local LEGS, TICKS = 24, 20

local function play_leg(t, leg)
  local roll = leg * 7919 % 1009
  t:key_down(KEYS[roll % #KEYS + 1])
  t:key_up(KEYS[(roll + 5) % #KEYS + 1])
  if leg % 3 == 0 then
    t:click(roll % 640, roll * 3 % 360)
  end
  t:step(TICKS)
end

local function colors(t)
  local list = {}
  for index = 0, 99 do
    list[index + 1] = table.concat({ t:pixel(10 + index % 10 * 30, 10 + math.floor(index / 10) * 18) }, " ")
  end
  return list
end

it("goes the same way after each rewind", { timeout = 120 }, function(t)
  local hashes, picture = { [0] = t:hash() }, nil
  for leg = 1, LEGS do
    play_leg(t, leg)
    hashes[leg] = t:hash()
    picture = leg == 20 and colors(t) or picture
  end
  for _, back in ipairs { 4, 13, LEGS } do
    t:rewind(back * TICKS)
    expect(t:hash()).to_be(hashes[LEGS - back])
    if back == 4 then
      expect(colors(t)).to_equal(picture)
    end
    collectgarbage()
    for leg = LEGS - back + 1, LEGS do
      play_leg(t, leg)
      expect({ leg, t:hash() }).to_equal { leg, hashes[leg] }
    end
  end
end)
