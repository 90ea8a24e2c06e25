-- Every picture. The scripts in tools/ write the files.
local ms = require "moonstage"

local CRISP = { filter = "nearest" }

---@param name string
---@param width integer Of a frame.
---@param height integer
---@param has_relief? boolean Whether it has a normal map.
---@return ms.Image
local function sheet(name, width, height, has_relief)
  return ms.load.sheet("images/" .. name .. ".png", {
    frame_width = width,
    frame_height = height,
    filter = "nearest",
    normal_map = has_relief and "images/" .. name .. "_normal.png" or nil,
  })
end

---@param name string
---@param side integer Of a frame.
---@param borders integer
---@return ms.Image
local function nine_slices(name, side, borders)
  return ms.load.sheet("images/" .. name .. ".png", {
    frame_width = side,
    frame_height = side,
    filter = "nearest",
    borders = borders,
  })
end

return {
  bat = sheet("bat", 32, 24, true),
  beacon = sheet("beacon", 32, 64),
  campfire = sheet("campfire", 32, 32, true),
  cave = sheet("cave", 16, 16, true),
  flame = sheet("flame", 8, 12),
  gate = sheet("gate", 48, 48),
  guardian = sheet("guardian", 48, 48, true),
  hero = sheet("hero", 40, 40, true),
  icons = sheet("icons", 12, 12),
  items = sheet("items", 16, 16),
  people = sheet("people", 16, 24),
  rocks = sheet("rocks", 32, 32, true),
  slash = sheet("slash", 48, 48),
  slime = sheet("slime", 24, 24, true),
  things = sheet("things", 16, 16, true),
  noise = ms.load.image("images/noise.png", { filter = "nearest", wrap = "repeat" }),
  palette = ms.load.image("images/palette.png", CRISP),
  shadow = ms.load.image("images/shadow.png", CRISP),
  spark = ms.load.image("images/spark.png"),
  cursor = ms.load.image("images/cursor.png", CRISP),
  skin = nine_slices("skin", 16, 5),
  bars = nine_slices("bars", 6, 2),
  dissolve = ms.load.effect("dissolve.wgsl"),
}
