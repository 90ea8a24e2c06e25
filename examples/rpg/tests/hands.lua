-- How the test's player walks, strikes, uses a thing and presses a menu's button, on each device.
local hands = { pad = {}, keys = {}, pointer = {} }

function hands.press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step(2)
  end
end

local function turn_to(player, monster)
  local x, y = player:hero():direction_to(monster)
  player:tilt(x * 0.3, y * 0.3)
  player.t:step()
end

local function move_focus(widget, press)
  for _ = 1, 12 do
    if widget.focused then
      return
    end
    press()
  end
  error("the focus does not reach " .. widget.name)
end

function hands.pad.tilt(player, x, y)
  player.t:pad_axis("pad_left_x", x)
  player.t:pad_axis("pad_left_y", y)
end

function hands.pad.attack(player, monster)
  turn_to(player, monster)
  player:press("pad_west")
end

function hands.pad.use(player)
  player:press("pad_south")
end

function hands.pad.choose(player, button)
  move_focus(button, function()
    player:press("pad_down")
  end)
  player:press("pad_south")
end

-- The nearest of eight directions.
function hands.keys.tilt(player, x, y)
  local least = 0.38 * math.sqrt(x * x + y * y)
  player.held = player.held or {}
  for key, amount in pairs { left = -x, right = x, up = -y, down = y } do
    if amount > least and not player.held[key] then
      player.t:key_down(key)
    elseif amount <= least and player.held[key] then
      player.t:key_up(key)
    end
    player.held[key] = amount > least
  end
end

function hands.keys.attack(player, monster)
  turn_to(player, monster)
  player:tilt(0, 0)
  hands.press(player.t, "space")
end

function hands.keys.use(player)
  hands.press(player.t, "e")
end

function hands.keys.choose(player, button)
  move_focus(button, function()
    hands.press(player.t, "tab")
  end)
  hands.press(player.t, "enter")
end

function hands.pointer.tilt(player, x, y)
  local t, hero = player.t, player:hero()
  local to_x, to_y = t.scene.camera:scene_to_window(hero.x + x * 70, hero.y + y * 70)
  to_x, to_y = math.min(math.max(to_x, 0), 479), math.min(math.max(to_y, 0), 269)
  local is_still = x == 0 and y == 0
  t:pointer_move(to_x, to_y)
  if is_still and player.is_holding then
    t:pointer_up(to_x, to_y)
  elseif not is_still and not player.is_holding then
    t:pointer_down(to_x, to_y)
  end
  player.is_holding = not is_still
end

function hands.pointer.attack(player, monster)
  player:click(monster, "right")
  player.t:step()
end

function hands.pointer.use(player, thing)
  player:click(thing, "left", 0, -6)
end

function hands.pointer.choose(player, button)
  player:click(button)
end

return hands
