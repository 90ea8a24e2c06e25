-- A text field takes typed text, shows what an input method is composing, and repeats Backspace.
local ms = require "moonstage"

local MAX_CHARACTERS = 24

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  scene:add(ms.text { text = "What is your name?", font = "bold", font_size = 36, x = 400, y = 190 })
  local help = "Backspace erases  ·  Enter greets"
  scene:add(ms.text { text = help, font_size = 18, x = 400, y = 370, color = "#aab0e8" })

  local box = scene:add(ms.rect { x = 400, y = 290, width = 540, height = 64, color = "#1f2450" })
  local typed = box:add(ms.text { name = "typed", font = "mono", font_size = 32, x = -250, anchor_x = 0 })
  local draft = box:add(ms.text { name = "draft", font = "mono", font_size = 32, anchor_x = 0 })
  draft.color = "#ffd166"
  local caret = box:add(ms.rect { width = 3, height = 38, color = "#62d6ff" })
  caret:run(ms.loop { ms.to { alpha = 0, duration = 0.5 }, ms.to { alpha = 1, duration = 0.5 } })
  caret:on("late_update", function(self)
    draft.x = typed.x + typed.width
    self.x = draft.x + draft.width + 2
  end)

  -- The input method wants to know where the field is in the window.
  scene:on("resize", function()
    local left, top = scene.camera:scene_to_window(box:to_scene(-270, -32))
    local right, bottom = scene.camera:scene_to_window(box:to_scene(270, 32))
    ms.input.start_text { left, top, right - left, bottom - top }
  end)
  scene:on("hide", ms.input.stop_text)

  scene:on("text_input", function(_, e)
    if utf8.len(typed.text .. e.text) <= MAX_CHARACTERS then
      typed.text = typed.text .. e.text
    end
  end)
  scene:on("text_edit", function(_, e)
    draft.text = e.text
  end)

  ---@param e ms.KeyEvent
  local function erase(_, e)
    if e.key == "backspace" and typed.text ~= "" then
      typed.text = string.sub(typed.text, 1, utf8.offset(typed.text, -1) - 1)
    end
  end
  scene:on("key_down", erase)
  scene:on("key_repeat", erase)
  scene:on("key_down", function(_, e)
    if e.key == "enter" then
      ms.toast("Hello, " .. typed.text)
    end
  end)
  return scene
end

return game
