-- The lantern spirit. It plays by itself until somebody steers it.
local ms = require "moonstage"

local CALM = { first = 1, last = 8, fps = 12 }
local BOB = ms.loop {
  ms.by { y = -10, duration = 0.9, ease = "sine_in_out" },
  ms.by { y = 10, duration = 0.9, ease = "sine_in_out" },
}
local SQUASH =
  ms.to { scale = 1, from = { scale_x = 1.25, scale_y = 0.8 }, duration = 0.7, ease = "elastic_out" }

---@class showcase.Spirit: ms.Sprite
---@field res table<string, ms.Image>
---@field stars ms.Entity|false The group that it catches from, if any.
---@field speed number
---@field target_x number
---@field steered boolean
---@field caught integer
---@overload fun(properties?: table): showcase.Spirit
local Spirit =
  ms.sprite:extend { res = false, stars = false, speed = 620, target_x = 480, steered = false, caught = 0 }

---Lights it.
function Spirit:init()
  self.image = self.res.spirit
  self:add(ms.sprite { image = self.res.glow, z = -1, scale = 2.4, color = "#ff9a3cb0", blend = "add" })
  self:animate(CALM)
  self:run(BOB)
end

---Hands it over to the player.
---@param x number Where to fly.
function Spirit:steer(x)
  self.target_x, self.steered = x, true
end

---Lets the keys, a pad and the pointer steer it.
---@param scene ms.Scene
function Spirit:obey(scene)
  local function follow(_, e)
    self:steer(e.x)
  end
  scene:on("pointer_move", follow)
  scene:on("pointer_down", follow)
  scene:on("update", function()
    local push = ms.input.axis("steer")
    if push ~= 0 then
      self:steer(self.x + push * self.speed / 10)
    end
  end)
end

---Flies towards its target, and catches what it touches.
function Spirit:update()
  local stars = self.stars and self.stars:children() or {}
  if not self.steered then
    -- Chase the oldest star that is still above.
    for index = #stars, 1, -1 do
      if stars[index].y < self.y then
        self.target_x = stars[index].x
      end
    end
  end

  local distance = math.max(40, math.min(920, self.target_x)) - self.x
  self.velocity_x = math.max(-self.speed, math.min(self.speed, distance * 10))
  self.rotation = self.rotation + (14 * self.velocity_x / self.speed - self.rotation) * 0.2

  for _, star in ipairs(stars) do
    if self:contains(star.x, star.y) then
      self:catch(star)
    end
  end
end

---Counts a star, smiles, and tells whoever is listening.
---@param star showcase.Star
function Spirit:catch(star)
  star:burst(14, 90)
  self.caught = self.caught + 1
  self:run(SQUASH)
  self:animate {
    first = 9,
    last = 16,
    fps = 14,
    count = 1,
    on_finish = function()
      self:animate(CALM)
    end,
  }
  self:emit("catch")
end

return Spirit
