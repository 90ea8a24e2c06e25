-- The look of the game's words and menus.
local ms = require "moonstage"

local INK, CREAM = "#2a1d33", "#fff4e0"

local menu = { FADE = { transition = "fade", duration = 0.6, color = INK } }

---@param res platformer.Assets
---@return ms.Theme
local function theme(res)
  return {
    font = res.font,
    font_size = 10,
    text = CREAM,
    muted = "#a08aa8",
    panel = INK,
    surface = "#4a3558",
    hover = "#6b4670",
    pressed = "#382742",
    track = "#1c1224",
    accent = "#f2822e",
    focus = "#ffd94a",
    radius = 4,
    padding = 6,
    gap = 3,
  }
end

---Text that can be read over any backdrop.
---@param res platformer.Assets
---@param properties table For `ms.text`.
---@return ms.Text
function menu.label(res, properties)
  local label = ms.text(properties)
  label.font, label.outline, label.outline_color = res.font, 1, INK
  return label
end

---@param res platformer.Assets
---@param text string
---@return ms.Text
function menu.heading(res, text)
  return menu.label(res, { name = "heading", text = text, font_size = 20, color = "#ffd94a" })
end

---@param text string Also its name.
---@param on_click fun()
---@return ms.Button
function menu.button(text, on_click)
  return ms.button { name = text, text = text, on_click = on_click }
end

---A button that closes its scene, and tells the one below what was chosen.
---@param text string
---@param choice? string
---@return ms.Button
function menu.closer(text, choice)
  return menu.button(text, function()
    ms.director.pop(choice)
  end)
end

---Hides a scene's hud for as long as a menu is open over it.
---@param scene ms.Scene
function menu.make_way(scene)
  scene:on("hide", function()
    scene.hud.visible = false
  end)
  scene:on("show", function()
    scene.hud.visible = true
  end)
end

---Adds a column of widgets, and gives the first control the focus.
---@param scene ms.Scene
---@param res platformer.Assets
---@param properties table For `ms.column`, with its children.
function menu.add(scene, res, properties)
  local column = scene.hud:add(ms.column(properties))
  column.x, column.theme = scene.width / 2, theme(res)
  for _, child in ipairs(column:children()) do
    if child.focusable then
      child.focused = true
      break
    end
  end
  menu.make_way(scene)
end

---A scene with one panel, over the dimmed scene below.
---@param res platformer.Assets
---@param children ms.Entity[]
---@return ms.Scene
function menu.dialog(res, children)
  local scene = ms.scene {}
  scene.hud.background = INK .. "70"
  menu.add(scene, res, { pin = "center", width = 170, panel = true, unpack(children) })
  return scene
end

---Lets the action `back` close a scene.
---@param scene ms.Scene
function menu.close_on_back(scene)
  scene:on("action_down", function(_, e)
    if e.action == "back" then
      ms.director.pop()
    end
  end)
end

---Opens the settings over the present scene.
function menu.open_settings()
  ms.director.push("screens.settings", nil, { draw_below = true })
end

---The sound of any widget.
function menu.make_sound()
  ms.load.sound("sounds/click.ogg"):play()
end

return menu
