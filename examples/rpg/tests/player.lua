-- Plays the game, steering along the map's own paths. Its hands are on a gamepad, the keys or the mouse.
local Monster = require "monsters.monster"
local hands = require "hands"

local Player = {}
Player.__index = Player

-- Options for a test that starts in a place.
function Player.start_in(place, seed)
  return { scene = "scenes.play", params = { place = place, seed = seed or 7, lands = {} } }
end

function Player.new(t, device)
  return setmetatable({ t = t, hands = hands[device or "pad"] }, Player)
end

-- Replaces the one match of a pattern in a file, as saving it in an editor would.
function Player:edit(path, old, new)
  return self.t:edit(path, function(text)
    local changed, count = text:gsub(old, new)
    expect(count).to_be(1)
    return changed
  end)
end

function Player:hero()
  return self.t.scene:find("hero")
end

function Player:land()
  return self:hero().parent
end

-- The children of the land that are of a class.
function Player:all(class)
  local found = {}
  for _, child in ipairs(self:land():children()) do
    if child:is(class) then
      table.insert(found, child)
    end
  end
  return found
end

function Player:press(button)
  self.t:pad_down(button)
  self.t:step()
  self.t:pad_up(button)
  self.t:step()
end

function Player:tilt(x, y)
  self.hands.tilt(self, x, y)
end

-- Clicks the middle of an entity, or a point so far from it.
function Player:click(entity, button, dx, dy)
  local x, y = entity:to_scene(dx or 0, dy or 0)
  if not self.t.scene.hud:find(entity.name or "") then
    x, y = self.t.scene.camera:scene_to_window(x, y)
  end
  self.t:click(x, y, button)
  self.t:step(2)
end

-- Presses a menu's button.
function Player:choose(name)
  self.t:step(12)
  self.hands.choose(self, self.t.scene:find(name))
end

function Player:steer(goal)
  local hero = self:hero()
  local path = self:land():find_path(hero.x, hero.y, goal.x, goal.y, { radius = 6, closest = true })
  local corner = path and path[2] and hero:distance_to(goal) > 16 and { x = path[2][1], y = path[2][2] }
  self:tilt(hero:direction_to(corner or goal))
end

-- The nearest monster that hunts the hero, and is close.
function Player:threat()
  local hero = self:hero()
  for _, other in ipairs(self:land():find_near(hero.x, hero.y, 50)) do
    if other:is(Monster) and other.is_hunting and other.health > 0 then
      return other
    end
  end
end

-- Runs in the direction in which the walls let him get furthest from a monster.
function Player:flee(monster)
  local hero, furthest = self:hero(), 0
  for angle = 0, 2 * math.pi, math.pi / 6 do
    local x, y = math.cos(angle), math.sin(angle)
    local hit = self.t.scene:cast_ray(hero.x, hero.y, hero.x + x * 40, hero.y + y * 40, { mask = "default" })
    local room = hit and hit.distance - hero.girth or 40
    local distance = monster:distance_to { x = hero.x + x * room, y = hero.y + y * room }
    if distance > furthest then
      furthest = distance
      self:tilt(x, y)
    end
  end
  self.t:step(2)
end

-- One move of a fight.
function Player:fight(monster)
  local hero = self:hero()
  local distance = hero:distance_to(monster)
  local guardian = self.t.scene:find("guardian")
  if guardian and guardian.health > 0 and guardian.warning.scale > 0 and hero:distance_to(guardian) < 64 then
    self:flee(guardian)
  elseif distance < monster.girth + 22 then
    self.hands.attack(self, monster)
  else
    self:steer(monster)
    self.t:step(3)
  end
end

-- Walks towards a goal, and fights on the way, until `is_there` or the scene changes.
function Player:walk(goal, is_there)
  local scene, hero = self.t.scene, self:hero()
  is_there = is_there or function()
    return hero:distance_to(goal) < 5
  end
  for _ = 1, 2000 do
    assert(hero.health > 0, "the hero fell")
    if self.t.scene ~= scene or is_there() then
      self:tilt(0, 0)
      self.t:step()
      return
    elseif hero:is_armed() and self:threat() then
      self:fight(self:threat())
    else
      self:steer(goal)
      self.t:step(3)
    end
  end
  error(("stuck at %d, %d"):format(hero.x, hero.y))
end

-- Walks up to a thing, uses it, and hears out whatever is said.
function Player:use(thing)
  local hero, box = self:hero(), self.t.scene:find("speech")
  self:walk(thing, function()
    return hero:within_reach() == thing and not self:threat()
  end)
  self.hands.use(self, thing)
  while box.visible do
    self.hands.use(self, box)
  end
end

-- Walks to a door, or off the map, and expects to arrive in a place.
function Player:leave(goal, place)
  self:walk(goal, function() end)
  expect(self:land().name).to_be(place)
end

function Player:defeat(monster)
  self:walk(monster, function()
    return monster.health == 0
  end)
  self.t:step_until(function()
    return not monster.alive
  end)
end

-- Puts the hero beside a thing, with his sword, without the walk.
function Player:skip_to(thing, dx, dy)
  local hero = self:hero()
  hero.goal, hero.x, hero.y = "ember", thing.x + (dx or 0), thing.y + (dy or 12)
  self.t:step()
end

return Player
