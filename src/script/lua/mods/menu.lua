-- Opens and closes the mod menu. It is a modal scene, which no build makes, so a merge leaves it alone.

local bindings = require("bindings")
local context = require("core/context")
local director = require("scene/director")
local events = require("entity/events")
local failure = require("core/failure")
local input = require("input/api")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local scene_stack = require("core/scene_stack")

local menu = journal.exclude_from_snapshot {}

---@type boolean? Whether it is to be open, if that is to change.
local wanted
---@type MenuPage?
local page
---The game is told of changes when the menu closes, since its scene gets no events before.
local has_news = false

function menu.request()
  wanted = not context.is_dry_run or wanted
end

local function request_close()
  wanted = false
end

input.on_mod_menu(function(is_shortcut)
  if not is_shortcut or mod_plan.current.catalogue.mods[1] then
    wanted = not (is_shortcut and page)
  end
end)

---@param focused? string The name of the widget to focus.
local function open(focused)
  bindings.force_cursor(true)
  director.open_modal("mod menu", function()
    page = require("mods/menu_page").new(request_close, focused)
    return page.scene
  end)
end

---@return string? focused
local function take_down()
  local focused = assert(page).focused()
  page = nil
  bindings.force_cursor(false)
  director.close_modal()
  return focused
end

function menu.close()
  if page then
    take_down()
    if has_news then
      has_news = false
      events.broadcast("mods_changed")
    end
  end
end

function menu.follow_requests()
  local opens = wanted
  wanted = nil
  if opens and not scene_stack.has_modal() then
    open()
  elseif opens == false then
    menu.close()
  end
end

---Runs something that changes the scenes beneath the menu.
---@param work function
---@param ... any
function menu.while_closed(work, ...)
  local was_open = page ~= nil
  local focused = was_open and take_down() or nil
  local problem = failure.attempt(work, ...)
  if was_open then
    open(focused)
  end
  if problem then
    error(problem, 0)
  end
end

---Called after each merge in a game with mods.
---@param have_changed boolean
function menu.announce_mods(have_changed)
  if page then
    has_news = has_news or have_changed
    page.refresh()
  elseif have_changed then
    events.broadcast("mods_changed")
  end
end

return menu
