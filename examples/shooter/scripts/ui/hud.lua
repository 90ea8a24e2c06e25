-- What is shown over a dive: the score, the hull, the flares, each wave's title and the angler's health.
local geometry = require("geometry")
local menu = require("ui.menu")
local ms = require("moonstage")

local MARGIN = 16
local BANNER = ms.sequence {
  ms.to { from = { alpha = 0, scale = 1.2 }, alpha = 1, scale = 1, duration = 0.4, ease = "quad_out" },
  ms.to { alpha = 0, delay = 1.4, duration = 0.6 },
}

local hud = {}

---A label and a row of lamps, of which `count()` are lit.
---@param label string
---@param color ms.Color
---@param most integer
---@param count fun(): integer
---@return ms.Row
local function gauge(label, color, most, count)
  local row =
    ms.row { name = label, gap = 5, ms.text { text = label, font = "bold", font_size = 13, width = 60 } }
  for index = 1, most do
    row:add(ms.rect { width = 20, height = 10, corner_radius = 5, color = color }):on("update", function(lamp)
      lamp.alpha = index <= count() and 1 or 0.2
    end)
  end
  return row
end

---@param layer ms.Layer
---@param submarine deeplight.Submarine
local function add_gauges(layer, submarine)
  local gauges = layer:add(ms.column { pin = "top_left", margin = MARGIN, align = "start", gap = 4 })
  gauges:add(gauge("HULL", "#ffc94d", submarine.hull, function()
    return submarine.hull
  end))
  gauges:add(gauge("GUNS", "#6fe8a8", submarine.most_guns, function()
    return submarine:guns()
  end))
  gauges:add(gauge("FLARES", "#ff8fb8", submarine.flares, function()
    return submarine.flares
  end))
end

---@param layer ms.Layer
---@param title string
local function announce(layer, title)
  local banner = layer:add(menu.heading(title:upper(), 32))
  banner.x, banner.y, banner.alpha = geometry.WIDTH / 2, 130, 0
  banner:run(ms.sequence { BANNER, on_finish = banner.destroy })
end

---@param layer ms.Layer
---@param angler deeplight.Angler
local function add_health_bar(layer, angler)
  local bar =
    layer:add(ms.progress_bar { name = "health", pin = "bottom", margin = MARGIN, width = 440, value = 1 })
  bar.theme = { accent = "#ff4f9e" }
  bar:on("update", function()
    bar.value, bar.visible = angler:share_of_health(), angler.health > 0
  end)
end

---@param layer ms.Layer
---@param dive deeplight.Dive
function hud.attach(layer, dive)
  add_gauges(layer, dive.submarine)
  local score = ms.text {
    name = "score",
    text = 0,
    pin = "top",
    margin = 10,
    font = "bold",
    font_size = 30,
    shadow_y = 2,
  }
  layer:add(score):on("update", function()
    score.text = dive.score
  end)
  layer:add(ms.touch_button {
    name = "pause",
    text = "II",
    control = "pad_start",
    pin = "top_right",
    margin = MARGIN,
    width = 44,
    height = 44,
    alpha = 0.7,
  })
  layer:add(ms.touch_button {
    name = "flare",
    text = "✦",
    control = "pad_west",
    pin = "bottom_right",
    margin = MARGIN,
    width = 64,
    height = 64,
    alpha = 0.7,
  })

  dive:on("wave", function(_, title)
    announce(layer, title)
  end)
  dive:on("boss", function(_, angler)
    announce(layer, "The Angler")
    add_health_bar(layer, angler)
  end)
end

return hud
