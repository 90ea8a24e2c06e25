local Autopilot = require("pilots.autopilot")
local ms = require("moonstage")

local support = {}

-- Options for a test that starts in play, with no mods: at the first wave, or past the last.
support.PLAY = { scene = "scenes.play", mods = {} }
support.BOSS = { scene = "scenes.play", params = { wave = 5 }, mods = {} }

function support.press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step()
  end
end

function support.press_pad(t, ...)
  for _, button in ipairs { ... } do
    t:pad_down(button)
    t:step()
    t:pad_up(button)
    t:step()
  end
end

function support.click(t, name)
  t:step()
  t:click(t.scene:find(name):to_scene(0, 0))
  t:step(2)
end

function support.top()
  return table.remove(ms.director.stack())
end

-- Holds the keys that the autopilot would, until the ending shows. `watch` is called at each tick.
function support.play_well(t, watch)
  local submarine, adviser, held = t.scene:find("submarine"), Autopilot {}, {}
  local function hold(key, is_down)
    if is_down ~= (held[key] or false) then
      held[key] = is_down
      t[is_down and "key_down" or "key_up"](t, key)
    end
  end
  for _ = 1, 4 * 3600 do
    local orders = adviser:orders(submarine)
    hold("left", orders.x < -0.5)
    hold("right", orders.x > 0.5)
    hold("up", orders.y < -0.5)
    hold("down", orders.y > 0.5)
    hold("z", orders.fire)
    hold("x", orders.flare)
    t:step()
    if support.top() == "scenes.ending" then
      return
    end
    watch()
  end
  error("the dive did not end")
end

return support
