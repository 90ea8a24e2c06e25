-- What every stop has: the strip that suggests edits, and the ways to the menu and to the next stop.
local ms = require "moonstage"
local tour = require "tour"

local MUTED, GOLD, GREEN, PINK = "#9aa0d8", "#ffd95e", "#7fffc4", "#ff9ad5"
local TRANSITION = { transition = "cross_fade", duration = 0.3 }

local Label = ms.text:extend { anchor_x = 0, font_size = 15 }

local guide = {}

---Goes to a stop, or to the menu.
---@param stop showcase.Stop
---@param from? showcase.Stop The one that is being left.
function guide.visit(stop, from)
  ms.director.replace(stop.module, { from = from and from.module }, TRANSITION)
end

---@param value number|string
---@return string
local function as_lua(value)
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

---One line of the stop's file. A save builds the scene again, so this sees the new value and ticks itself off.
---@param edit showcase.Edit
---@param value number|string
---@param y number
---@return ms.Entity
local function suggestion(edit, value, y)
  local row, is_done = ms.entity { name = edit.name, y = y }, value ~= edit.from
  local code = { { "local ", color = PINK }, edit.name .. " = ", { as_lua(value), color = GOLD } }
  if not is_done then
    table.insert(code, { "  →  ", color = MUTED })
    table.insert(code, { as_lua(edit.to), color = GREEN })
  end
  row:add(ms.rect { x = 20, width = 610, height = 26, anchor_x = 0, corner_radius = 5, color = "#1a1944" })
  row:add(Label { name = "line", text = "line " .. edit.line, x = 30, font = "mono", color = MUTED })
  row:add(Label { name = "code", spans = code, x = 104, font = "mono" })
  row:add(Label {
    name = "effect",
    text = (is_done and "✓ " or "") .. edit.effect,
    x = 644,
    color = is_done and GREEN or "#dfe2ff",
  })
  return row
end

---@param scene ms.Scene
---@param stop showcase.Stop
---@param following showcase.Stop
local function add_navigation(scene, stop, following)
  local goals = { back = tour[1], next = following }
  local Link = ms.button:extend { focusable = false, margin = 14, height = 34 }
  local function follow(link)
    guide.visit(goals[link.name], stop)
  end
  scene.hud:add(Link { name = "back", text = "‹ Menu (Esc)", pin = "top_left", on_click = follow })
  scene.hud:add(Link { name = "next", text = "Next (PgDn) ›", pin = "top_right", on_click = follow })
  scene.hud:add(ms.text { text = stop.title, x = 480, y = 31, font = "bold", font_size = 24, shadow_y = 2 })
  scene:on("action_down", function(_, e)
    if goals[e.action] then
      guide.visit(goals[e.action], stop)
    end
  end)
end

---Adds the guide to a stop's scene.
---@param scene ms.Scene
---@param module string
---@param values table<string, number|string> The present values of the constants that it suggests editing.
function guide.add(scene, module, values)
  local index = 1
  while tour[index].module ~= module do
    index = index + 1
  end
  local stop, file = tour[index], "scripts/" .. module:gsub("%.", "/") .. ".lua"

  local strip = scene.hud:add(
    ms.rect { y = 534, width = 960, height = 106, anchor_x = 0, anchor_y = 0, color = "#0a0a22" }
  )
  strip:add(Label {
    name = "file",
    spans = { "Open ", { file, color = GOLD }, ", change a line and save. Leave this running." },
    x = 20,
    y = 19,
    font = "bold",
  })
  for row, edit in ipairs(stop.edits) do
    strip:add(suggestion(edit, values[edit.name], 20 + row * 31))
  end
  scene.hud:add(ms.text { text = stop.controls, x = 480, y = 520, font_size = 14, color = "#aab0e8" })
  if index > 1 then
    add_navigation(scene, stop, tour[index % #tour + 1])
  end
end

---Calls a function for a click, a tap, Space or a pad's button.
---@param scene ms.Scene
---@param fn fun(x: number?, y: number?) With the pointer's place, if it was the pointer.
function guide.on_act(scene, fn)
  scene:on("pointer_down", function(_, e)
    fn(e.x, e.y)
  end)
  scene:on("action_down", function(_, e)
    if e.action == "act" then
      fn()
    end
  end)
end

return guide
