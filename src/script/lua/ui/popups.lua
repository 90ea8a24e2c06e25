-- Draws what floats over the widgets, once they are laid out.

local drag = require("ui/drag")
local drop_down = require("ui/drop_down")
local pressing = require("ui/pressing")
local tooltip = require("ui/tooltip")
local widget = require("ui/widget")

local popups = {}

-- A tick after the last widget has gone, its popups go too.
local state = { had_widgets = false }

---@param dt number
function popups.update(dt)
  if next(widget.all) or state.had_widgets then
    state.had_widgets = next(widget.all) ~= nil
    pressing.repeat_moves()
    local is_open, is_carrying = drop_down.update(), drag.update(dt)
    tooltip.update(dt, is_open or is_carrying)
  end
end

return popups
