-- The player's character. He tells the scene and the hud what happens, through events.
local Person = require "people.person"
local Torch = require "people.torch"
local art = require "art"
local effects = require "effects"
local ms = require "moonstage"
local sounds = require "sounds"
local words = require "words"

local DASH_SPEED, DASH_SECONDS, DASH_SAFE_SECONDS = 400, 0.8, 0.25
local SWORD_REACH, SWORD_RADIUS = 13, 15
local SAFE_SECONDS = 1.1

---@class emberfall.Hero: emberfall.Person
---@field health integer In half hearts.
---@field max_health integer
---@field coins integer
---@field goal "elder"|"ember"|"beacon"|"done"
---@field is_busy boolean He takes neither orders nor harm.
---@field swinging ms.Handle
---@field winded ms.Handle Until he can dash again.
---@field reeling ms.Handle Until he can be hurt again.
---@overload fun(properties: table): emberfall.Hero
local Hero = Person:extend {
  name = "hero",
  sheet = art.hero,
  feet = 29 / 40,
  row_length = 10,
  team = "hero",
  blocked_by = { "default", "villagers" },
  speed = 88,
  health = 6,
  max_health = 6,
  coins = 0,
  goal = "elder",
  is_busy = false,
  swinging = false,
  winded = false,
  reeling = false,
}
ms.save.register { Hero = Hero }

function Hero:init()
  Person.init(self)
  local over = self:run(ms.delay(0))
  self.swinging, self.winded, self.reeling = over, over, over
  self:add(Torch {})
  self:on("action_down", self.obey)
  self:every(0.28, function()
    if self:is_walking() then
      self.parent.footstep:play { volume = 0.5, pitch = 0.9 + math.random() * 0.2 }
    end
  end)
end

---@param dt number
function Hero:update(dt)
  if self.is_busy then
    self:halt()
  else
    local x, y = ms.input.axis("walk_x"), ms.input.axis("walk_y")
    local length = math.max(math.sqrt(x * x + y * y), 1) * (self.swinging.done and 1 or 3)
    self.heading_x, self.heading_y = x / length, y / length
  end
  if self.swinging.done and dt > 0 then
    self:show_heading()
  end
  self.sprite.alpha = self.reeling.remaining % 0.16 > 0.08 and 0.35 or 1
  Person.update(self, dt)
end

---@return boolean
function Hero:is_armed()
  return self.goal ~= "elder"
end

---The nearest thing that he could use.
---@return any
function Hero:within_reach()
  for _, thing in ipairs(self.parent:find_near(self.x, self.y - 4, 20)) do
    if thing.verb then
      return thing
    end
  end
end

---@param e ms.ActionEvent
function Hero:obey(e)
  if self.is_busy then
    return
  elseif e.action == "attack" and self:is_armed() and self.swinging.remaining < 0.08 then
    self:swing()
  elseif e.action == "dash" and self.winded.done then
    self:dash()
  elseif e.action == "use" and self:within_reach() then
    self:within_reach():use(self)
  end
end

function Hero:swing()
  self:show_heading()
  self.swinging = self:pose("swing") --[[@as ms.Handle]]
  sounds.swing:play { pitch = 0.9 + math.random() * 0.2 }
  local angle = math.deg(math.atan2(self.facing_y, self.facing_x))
  local slash = self:add(ms.sprite { image = art.slash, y = -7, rotation = angle, transient = true })
  slash:animate { fps = 20, count = 1, on_finish = slash.destroy }
  self:after(0.05, self.strike)
end

function Hero:strike()
  local x, y = self.x + self.facing_x * SWORD_REACH, self.y - 6 + self.facing_y * SWORD_REACH
  for _, target in ipairs(self.parent:find_near(x, y, SWORD_RADIUS)) do
    if target.take_blow then
      target:take_blow(self)
    end
  end
end

function Hero:dash()
  self.push_x, self.push_y = self.facing_x * DASH_SPEED, self.facing_y * DASH_SPEED
  self.winded = self:run(ms.delay(DASH_SECONDS))
  sounds.swing:play { pitch = 0.6 }
  effects.sparks(self, "#7898b8", 6)
end

---@param damage integer
---@param source ms.Entity
function Hero:hurt(damage, source)
  local is_dashing = self.winded.remaining > DASH_SECONDS - DASH_SAFE_SECONDS
  if self.is_busy or is_dashing or not self.reeling.done then
    return
  end
  self.health = math.max(self.health - damage, 0)
  self.reeling = self:run(ms.delay(SAFE_SECONDS))
  self:recoil(source, 240)
  sounds.hurt:play()
  effects.sparks(self, "#ff5060")
  if self.health > 0 then
    self:emit("impact", 4)
  else
    self.is_busy = true
    self.sprite:run(ms.to { rotation = 90, duration = 0.15 })
    self:emit("news", words.fallen)
    self:emit("fallen")
  end
end

---@param amount integer
function Hero:heal(amount)
  self.health = math.min(self.health + amount, self.max_health)
end

return Hero
