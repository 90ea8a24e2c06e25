-- The parts that the game's screens share.
local controls = require "controls"
local ms = require "moonstage"
local theme = require "ui.theme"

local POP_UP =
  ms.to { from = { scale = 0.85, alpha = 0 }, scale = 1, alpha = 1, duration = 0.15, ease = "quad_out" }

local menu = {
  FADE = { transition = "fade", duration = 0.5, color = theme.INK },
  OVER = { draw_below = true, update_below = true },
}

---Text that can be read over any backdrop.
menu.label = ms.text:extend { font_size = 9, color = theme.CREAM, outline = 1, outline_color = theme.INK }

---Keeps a text up to date with what changes by itself, such as the count of coins.
---@param entity ms.Text|ms.Label|ms.Button
---@param words fun(): ms.Words
---@return any
function menu.live(entity, words)
  local function refresh(self)
    self.text = words()
  end
  refresh(entity)
  entity:on("late_update", refresh)
  return entity
end

---@param id string Its message, and its name.
---@param icon? string
---@param on_click fun()
---@return ms.Button
function menu.button(id, icon, on_click)
  return ms.button { name = id, text = ms.tr(id), icon = theme.icons[icon], on_click = on_click }
end

---A button that opens the scene of the same name.
---@param name "settings"|"scores"
---@return ms.Button
function menu.link(name)
  return menu.button(name, name, function()
    ms.director.push("scenes." .. name, {}, menu.OVER)
  end)
end

function menu.close()
  ms.director.pop()
end

---@param id string
---@return ms.Label
function menu.heading(id)
  return ms.label { text = ms.tr(id), align = "center", theme = { font_size = 14, text = theme.GOLD } }
end

---Small print.
---@param properties table For `ms.label`.
---@return ms.Label
function menu.note(properties)
  properties.theme = { font_size = 8, text = theme.MUTED }
  return ms.label(properties)
end

---How to play, for the foot of the screen.
---@return ms.Column
function menu.hints()
  return ms.column {
    pin = "bottom",
    margin = 4,
    gap = 1,
    menu.label { name = "hint", font_size = 8, text = controls.hint() },
    menu.label { text = ms.tr "pointer-hint", font_size = 8, color = "#e0d4f0" },
  }
end

---A scene's hud gives way to any scene that is opened over it.
---@param scene ms.Scene
function menu.hide_when_covered(scene)
  scene:on("hide", function()
    scene.hud.visible = false
  end)
  scene:on("show", function()
    scene.hud.visible = true
  end)
end

---A scene with one panel, over a veil. Escape and the gamepad's east button close it.
---@param properties table For the panel, which is an `ms.column`.
---@param action? string One that closes it too.
---@return ms.Scene
function menu.dialog(properties, action)
  local scene = ms.scene {}
  scene.hud.background = theme.INK .. "80"
  properties.pin, properties.panel, properties.focused = "center", true, true
  scene.hud:add(ms.column(properties)):run(POP_UP)
  menu.hide_when_covered(scene)
  local function on_press(_, e)
    if e.key == "escape" or e.button == "pad_east" or action and e.action == action then
      menu.close()
      return true
    end
  end
  for _, event in ipairs { "key_down", "pad_down", "action_down" } do
    scene:on(event, on_press)
  end
  return scene
end

return menu
