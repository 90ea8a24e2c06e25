-- The player's character. He tells the scene and the hud what happens, through events.
local Person = require "people.person"
local Torch = require "people.torch"
local art = require "art"
local controls = require "controls"
local effects = require "effects"
local items = require "items"
local ms = require "moonstage"
local preferences = require "preferences"
local sounds = require "sounds"

local DASH_SPEED, DASH_SECONDS, DASH_SAFE_SECONDS = 400, 0.8, 0.25
local SWORD_REACH, SWORD_RADIUS = 13, 15
local SPEED, SAFE_SECONDS = 88, 1.1

---@class emberfall.Hero: emberfall.Person
---@field health integer In half hearts.
---@field max_health integer
---@field coins integer
---@field seconds number How long the journey has taken.
---@field bag table<integer, { id: string, count: integer }>
---@field worn { jewel: { id: string, count: integer }? }
---@field lead_x number With `lead_y`, the direction in which the pointer leads him.
---@field lead_y number
---@field has_warded boolean The charm stops every other blow.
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
  health = 6,
  max_health = 6,
  coins = 0,
  seconds = 0,
  bag = {},
  worn = {},
  lead_x = 0,
  lead_y = 0,
  has_warded = false,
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
  self:on("action_down", function(_, e)
    self:obey(e.action)
  end)
  self:every(0.28, function()
    if self:is_walking() then
      self.parent.footstep:play { volume = 0.5, pitch = 0.9 + math.random() * 0.2 }
    end
  end)
end

---@param dt number
function Hero:update(dt)
  self.seconds, self.speed = self.seconds + dt, SPEED * (self:jewel().pace or 1)
  if self.is_busy then
    self:halt()
  else
    local x, y = controls.heading()
    x, y = x + self.lead_x, y + self.lead_y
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

---The catalog's entry for what he wears, or an empty table.
---@return table
function Hero:jewel()
  return self.worn.jewel and items.CATALOG[self.worn.jewel.id] or {}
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

---@param action string
---@param target? { x: number, y: number } Where to aim, if not ahead.
function Hero:obey(action, target)
  if self.is_busy then
    return
  elseif target then
    self:halt()
    self.facing_x, self.facing_y = self:direction_to(target)
  end
  if action == "attack" and self:is_armed() and self.swinging.remaining < 0.08 then
    self:swing()
  elseif action == "dash" and self.winded.done then
    self:dash()
  elseif action == "use" and self:within_reach() then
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
  self.reeling = self:run(ms.delay(SAFE_SECONDS))
  self:recoil(source, 240)
  self.has_warded = self:jewel().wards == true and not self.has_warded
  if self.has_warded then
    sounds.hit:play { pitch = 1.6 }
    effects.sparks(self, "#60f0d0", 20)
    return
  end
  self.health = math.max(self.health - damage, 0)
  preferences.rumble(damage / 2)
  sounds.hurt:play()
  effects.sparks(self, "#ff5060")
  if self.health > 0 then
    self:emit("impact", 4)
  else
    self.is_busy = true
    self.sprite:run(ms.to { rotation = 90, duration = 0.15 })
    self:emit("news", ms.tr "news-fallen")
    self:emit("fallen")
  end
end

---@param amount integer
function Hero:heal(amount)
  self.health = math.min(self.health + amount, self.max_health)
end

return Hero
