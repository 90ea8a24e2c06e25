-- Lets the pointer alone play: hold to walk, click to use or strike, right-click to swing, double-click to dash.
local ms = require "moonstage"

local SLACK, STRIKE_RANGE, DEAD_ZONE, EDGE = 4, 26, 3, 8
local DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_RANGE = 0.3, 24

local pointer = {}

---What a click there means, if it is on something that he can reach.
---@param hero emberfall.Hero
---@param e ms.PointerEvent
---@return string? action, any target
local function aim(hero, e)
  local thing = hero:within_reach()
  for _, other in ipairs(hero.parent:find_near(e.x, e.y, SLACK)) do
    if other.take_blow and other.health > 0 and hero:distance_to(other) < other.girth + STRIKE_RANGE then
      return "attack", other
    end
  end
  -- As high as its prompt, since a hit box may cover only its feet.
  if
    thing
    and math.abs(e.x - thing.x) < 12
    and e.y < thing.y + SLACK
    and e.y > thing.y - thing.prompt_height
  then
    return "use", thing
  end
end

---In full screen the pointer cannot leave the map, so at its edge it leads off it.
---@param along number
---@param length number
---@return number
local function past_edge(along, length)
  return along < EDGE and along - 2 * EDGE or along > length - EDGE and along + 2 * EDGE or along
end

---@param scene ms.Scene
---@param hero emberfall.Hero
function pointer.add(scene, hero)
  local is_leading, last = false, { x = 0, y = 0, seconds = -math.huge }

  ---@param e ms.PointerEvent
  scene:on("pointer_down", function(_, e)
    local action, target = aim(hero, e)
    if hero.is_busy then
      return
    elseif e.button == "right" then
      hero:obey("attack", e)
    elseif e.button == "left" and action then
      hero:obey(action, target)
    elseif e.button == "left" then
      local is_near = math.abs(e.x - last.x) + math.abs(e.y - last.y) < DOUBLE_CLICK_RANGE
      if is_near and ms.time.seconds - last.seconds < DOUBLE_CLICK_SECONDS then
        hero:obey("dash", e)
      end
      is_leading, last = true, { x = e.x, y = e.y, seconds = ms.time.seconds }
    end
  end)
  scene:on("pointer_up", function(_, e)
    is_leading = is_leading and e.button ~= "left"
  end)
  -- It is polled, since the ground moves under a pointer that is still.
  scene:on("update", function()
    local x, y = ms.input.pointer()
    x, y = past_edge(x, hero.parent.width), past_edge(y, hero.parent.height)
    hero.lead_x, hero.lead_y = 0, 0
    if is_leading and hero:distance_to { x = x, y = y } > DEAD_ZONE then
      hero.lead_x, hero.lead_y = hero:direction_to { x = x, y = y }
    end
  end)
end

return pointer
