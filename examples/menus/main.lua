-- A title menu, which opens two more. Keys, pads and the pointer work them all.
local ms = require "moonstage"

local title = {}

---@return ms.Options
function title.engine_options()
  return { title = "Menus" }
end

---@param load ms.Load
---@return table<string, ms.Image>
function title.resources(load)
  return { gear = load.sheet("gear.svg", { columns = 3 }) }
end

---@param module string
local function open(module)
  ms.director.push(module, nil, { draw_below = true, transition = "cross_fade", duration = 0.15 })
end

---A button with a picture of its own is a sprite, with a frame for each state.
---@param image ms.Image
---@return ms.Sprite
local function make_gear(image)
  local gear = ms.sprite { name = "gear", image = image, pin = "top_right", margin = 20 }
  for event, frame in pairs { pointer_leave = 1, pointer_enter = 2, pointer_down = 3, pointer_up = 1 } do
    gear:on(event, function(self)
      self.frame = frame
    end)
  end
  gear:on("tap", function()
    open("options")
  end)
  return gear
end

---@param res table<string, ms.Image>
---@return ms.Scene
function title.scene(res)
  ms.theme.font_size, ms.theme.panel = 20, "#1f2450"
  ms.theme.surface, ms.theme.hover = "#323a7c", "#464fa5"
  ms.input.bind("back", { "escape", "pad_east" })

  local scene = ms.scene { background = "#1b1f4b" }
  for _ = 1, 90 do
    scene:add(ms.circle { x = math.random(800), y = math.random(480), radius = 0.5 + math.random() })
  end
  scene:add(ms.circle { x = 110, y = 110, radius = 48, color = "#ffe9b0" })
  scene:add(ms.circle { x = 150, y = 640, width = 900, height = 340, color = "#363d85" })
  scene:add(ms.circle { x = 650, y = 680, width = 900, height = 340, color = "#12142e" })

  local status = ms.text { name = "status", text = "Pick a moon", color = "#aab0e8" }
  scene.hud:add(make_gear(res.gear))
  scene.hud:add(ms.column {
    pin = "center",
    ms.text { text = "Night Hop", font = "bold", font_size = 56, color = "#ffd166" },
    status,
    ms.button {
      text = "Play",
      focused = true, -- Until a widget has the focus, keys and pads go to the game.
      on_click = function()
        ms.director.push("moons", nil, { transition = "slide", ease = "cubic_in_out" })
      end,
    },
    ms.button { text = "Continue", enabled = false },
    ms.button {
      text = "Options",
      on_click = function()
        open("options")
      end,
    },
    ms.button {
      text = "Start over",
      on_click = function()
        ms.director.replace("main", nil, { transition = "fade" })
      end,
    },
  })
  scene:on("show", function(_, moon)
    if moon then
      status.text = ("%s is off to %s"):format(ms.save.get("name", "A pilot"), moon)
    end
  end)
  return scene
end

return title
