-- The scenery, from back to front. Modifiers do all of its moving.
local ms = require "moonstage"

---Swings one number by an amount and back, for ever.
---@param key string
---@param amount number
---@param duration number Seconds each way.
---@return ms.Modifier
local function sway(key, amount, duration)
  return ms.loop {
    ms.by { [key] = amount, duration = duration, ease = "sine_in_out" },
    ms.by { [key] = -amount, duration = duration, ease = "sine_in_out" },
  }
end

---@param res table<string, ms.Image>
---@param moon_size? number Without it there is no moon.
---@return ms.Entity
return function(res, moon_size)
  local night = ms.entity { name = "night" }
  -- Each layer stops where the next one covers it, which spares a software renderer.
  night:add(ms.sprite { image = res.sky, x = 480, y = 207, width = 960, height = 414 })

  for _ = 1, 130 do
    local x, y, scale = math.random(960), math.random(60, 340), 0.14 + 0.4 * math.random() ^ 5
    local twinkle =
      night:add(ms.sprite { image = res.sparkle, x = x, y = y, scale = scale, color = "#dfe6ff" })
    twinkle:run(sway("alpha", -0.8, 0.6 + 2 * math.random()))
  end

  if moon_size then
    local moon = night:add(ms.sprite { name = "moon", image = res.moon, x = 740, y = 150, scale = moon_size })
    local halo =
      moon:add(ms.sprite { image = res.glow, z = -1, scale = 3.8, color = "#8f9be0", blend = "add" })
    halo:run(sway("alpha", -0.25, 4))
  end

  for _, place in ipairs { { 790, 214 }, { 170, 250 }, { 500, 290 } } do
    local cloud = night:add(ms.sprite { image = res.cloud, x = place[1], y = place[2], color = "#b9a8ee70" })
    cloud:run(sway("x", 90, math.random(14, 22)))
  end

  night:add(ms.sprite { image = res.mountains, x = 480, y = 384 })
  night:add(ms.sprite { image = res.forest, x = 480, y = 440 })
  for _, place in ipairs { { 28, 1.15 }, { 104, 0.7 }, { 868, 0.55 }, { 936, 0.95 } } do
    local pine =
      night:add(ms.sprite { image = res.pine, x = place[1], y = 512, anchor_y = 1, scale = place[2] })
    pine:run(sway("skew_x", 1.5, 2 + math.random()))
  end
  night:add(ms.sprite { image = res.meadow, x = 480, y = 540, anchor_y = 1 })

  for _ = 1, 22 do
    local x, y = math.random(960), math.random(430, 505)
    local firefly =
      night:add(ms.sprite { image = res.glow, x = x, y = y, scale = 0.09, color = "#d8ff8a", blend = "add" })
    firefly:run(sway("x", math.random(-50, 50), 3 + 2 * math.random()))
    firefly:run(sway("y", -20, 2 + math.random()))
    firefly:run(sway("alpha", -0.9, 0.8 + math.random()))
  end

  return night
end
