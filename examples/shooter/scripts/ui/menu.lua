-- The look of the menus, and the parts that they share.
local ms = require("moonstage")

local theme = ms.theme
theme.font, theme.font_size, theme.radius = "bold", 19, 12
theme.text, theme.muted, theme.accent, theme.focus = "#e8fbff", "#7fa3b8", "#4fe8c0", "#ffd45e"
theme.panel, theme.track = "#06142bdd", "#030b1a"
theme.surface, theme.hover, theme.pressed = "#10365acc", "#1b5a86", "#0b2540"

local menu = {}

---@type ms.ChangeOptions
menu.FADE = { transition = "fade", duration = 0.6, draw_below = false, update_below = false }
menu.SHADE = "#020814a0"

---@param text string
---@param size? number
---@return ms.Text
function menu.heading(text, size)
  return ms.text {
    name = "heading",
    text = text,
    font = "bold",
    font_size = size or 44,
    letter_spacing = 6,
    color = "#ffe9a8",
    outline = 3,
    outline_color = "#06142b",
    shadow_y = 5,
  }
end

---@param text string
---@param name? string
---@return ms.Text
function menu.note(text, name)
  return ms.text {
    name = name,
    text = text,
    font_size = 18,
    align = "center",
    color = "#bfe6f2",
    shadow_y = 2,
  }
end

---@param text string
---@param on_click fun()
---@return ms.Button
function menu.button(text, on_click)
  return ms.button { name = text, text = text, on_click = on_click }
end

---A panel of widgets, of which the first has the focus.
---@param widgets ms.Widget[]
---@param width? number
---@return ms.Column
function menu.buttons(widgets, width)
  widgets[1].focused = true
  return ms.column { panel = true, width = width or 280, unpack(widgets) }
end

---@param keeps_running? boolean Whether the scene goes on behind the settings.
---@return ms.Button
function menu.settings_button(keeps_running)
  return menu.button("Settings", function()
    ms.director.push("scenes.settings", nil, { draw_below = true, update_below = keeps_running })
  end)
end

---A button for a menu that lies over the game, which closes both.
---@param text string
---@param next_scene string
---@return ms.Button
function menu.leave_button(text, next_scene)
  return menu.button(text, function()
    ms.director.pop()
    ms.director.replace(next_scene, nil, menu.FADE)
  end)
end

---Stacks the parts in the middle of a scene. They hide while another menu is over them.
---@param scene ms.Scene
---@param parts ms.Entity[]
function menu.show(scene, parts)
  scene.hud:add(ms.column { pin = "center", align = "center", gap = 18, unpack(parts) })
  scene:on("hide", function()
    scene.hud.alpha = 0
  end)
  scene:on("show", function()
    scene.hud.alpha = 1
  end)
end

---Closes a scene when the player asks to go back.
---@param scene ms.Scene
function menu.close_on_back(scene)
  scene:on("update", function()
    if ms.input.pressed("back") or ms.input.pressed("pause") then
      ms.director.pop()
    end
  end)
end

return menu
