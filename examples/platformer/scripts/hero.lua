-- The fox. Its body takes care of slopes, planks and lifts, so this only chooses a velocity.
local effects = require "effects"
local ms = require "moonstage"

local RUN_SPEED = 110
local JUMP_SPEED = 310
local FALL_SPEED = 330
local GROUND_GRIP, AIR_GRIP = 1100, 800
-- Gravity is this much stronger on the way up once the button is let go, so a tap is a hop.
local HOP_GRAVITY = 2.4
-- A jump still counts for this long after a ledge, and when it is pressed this long before a landing.
local JUMP_GRACE = 0.1
local STUN_SECONDS, SAFE_SECONDS = 0.3, 1.5
local PAUSE_AT_END = 1.5
local MAX_HEARTS = 3

local STRETCH = ms.to { scale = 1, from = { scale_x = 0.75, scale_y = 1.25 }, duration = 0.2 }
local SQUASH = ms.to { scale = 1, from = { scale_x = 1.25, scale_y = 0.75 }, duration = 0.15 }

---Emits `hurt`, `reading` with the text of a sign, and at the end `arrived` or `lost`.
---@class platformer.Hero: ms.Entity
---@field res platformer.Assets
---@field object ms.MapObject
---@field parent ms.Tilemap
---@field body ms.Body
---@field sprite ms.Sprite A child, so that squashing it leaves the body as it is.
---@field pose string The tag that the sprite plays.
---@field state "playing"|"arrived"|"lost"
---@field score integer
---@field hearts integer
---@field max_hearts integer
---@field checkpoint { x: number, y: number } Where it comes back after a fall.
---@field is_jumping boolean It is in the air by its own jump, and not by a bounce.
---@field since_floor number In seconds, like the next two.
---@field since_press number
---@field since_hurt number
local Hero = ms.entity:extend {
  z = 1,
  width = 10,
  height = 16,
  res = false,
  object = false,
  sprite = false,
  pose = "",
  state = "playing",
  score = 0,
  hearts = MAX_HEARTS,
  max_hearts = MAX_HEARTS,
  checkpoint = false,
  is_jumping = false,
  since_floor = 0,
  since_press = JUMP_GRACE,
  since_hurt = SAFE_SECONDS,
}

---Gives it a body and a picture.
function Hero:init()
  self.body = { type = "character", layer = "creatures", mask = "default" }
  self.sprite = self:add(ms.sprite { image = self.res.fox, y = self.height / 2, anchor_y = 1 })
  self.checkpoint = { x = self.x, y = self.y }
  self:strike_pose()
end

---@param dt number
function Hero:update(dt)
  if self.body.on_floor and self.since_floor > JUMP_GRACE then
    self.sprite:run(SQUASH)
    effects.dust(self)
  end
  self.since_floor = self.body.on_floor and 0 or self.since_floor + dt
  self.since_press = ms.input.pressed("jump") and 0 or self.since_press + dt
  self.since_hurt = self.since_hurt + dt

  if self.state ~= "playing" then
    self:walk(0, dt)
  elseif self.y > self.parent.height then
    self:fall_in_water()
  elseif self.since_hurt >= STUN_SECONDS then
    self:walk(ms.input.axis("walk"), dt)
    self:jump_if_asked()
  end

  self.is_jumping = self.is_jumping and self.velocity_y < 0
  self.body.gravity_scale = self.is_jumping and not ms.input.down("jump") and HOP_GRAVITY or 1
  self.velocity_y = math.min(self.velocity_y, FALL_SPEED)
  self:strike_pose()
end

---@param way number From -1 to 1.
---@param dt number
function Hero:walk(way, dt)
  local most = (self.body.on_floor and GROUND_GRIP or AIR_GRIP) * dt
  self.velocity_x = self.velocity_x + math.max(-most, math.min(most, way * RUN_SPEED - self.velocity_x))
  if way ~= 0 then
    self.sprite.flip_x = way < 0
  end
end

---Jumps, or with `drop` held goes down through a plank.
function Hero:jump_if_asked()
  if self.since_press >= JUMP_GRACE or self.since_floor >= JUMP_GRACE then
    return
  end
  self.since_press = JUMP_GRACE
  if ms.input.down("drop") then
    self.body:drop_through()
  else
    self:launch(JUMP_SPEED)
    self.is_jumping = true
    self.res.sounds.jump:play()
  end
end

---Throws it upwards.
---@param speed number
function Hero:launch(speed)
  self.velocity_y, self.since_floor, self.is_jumping = -speed, JUMP_GRACE, false
  self.sprite:run(STRETCH)
end

---Picks the animation for what it is doing, and blinks while nothing can hurt it.
function Hero:strike_pose()
  local pose
  if self.state == "lost" or self.since_hurt < STUN_SECONDS then
    pose = "hurt"
  elseif self.since_floor > 0 then
    pose = self.velocity_y < 0 and "jump" or "fall"
  elseif self.state == "arrived" then
    pose = "cheer"
  else
    pose = self.velocity_x == 0 and "idle" or "run"
  end
  if pose ~= self.pose then
    self.pose = pose
    self.sprite:animate { tag = pose }
  end
  self.sprite.alpha = self.since_hurt < SAFE_SECONDS and self.since_hurt % 0.2 > 0.1 and 0.4 or 1
end

---Lets something that it overlaps act on it.
---@param other platformer.Thing
function Hero:run_into(other)
  if self.state == "playing" and other.meet then
    other:meet(self)
  end
end

---@param points integer
---@param source ms.Entity Where the number floats up.
function Hero:earn(points, source)
  self.score = self.score + points
  effects.points(source, self.res, points)
end

---Takes a heart and knocks it back, unless it was hurt a moment ago.
---@param enemy ms.Entity
function Hero:hurt_by(enemy)
  if self.since_hurt >= SAFE_SECONDS then
    self.velocity_x = self.x < enemy.x and -RUN_SPEED or RUN_SPEED
    self:launch(JUMP_SPEED / 2)
    self.res.sounds.hurt:play()
    self:lose_heart()
  end
end

---Takes a heart, and if one is left puts it back at its checkpoint.
function Hero:fall_in_water()
  effects.splash(self)
  self.res.sounds.splash:play()
  self:lose_heart()
  if self.state == "playing" then
    self.x, self.y, self.velocity_x, self.velocity_y = self.checkpoint.x, self.checkpoint.y, 0, 0
    self:snap()
  end
end

---The last one ends the game.
function Hero:lose_heart()
  self.hearts, self.since_hurt = self.hearts - 1, 0
  self:emit("hurt")
  if self.hearts == 0 then
    self:retire("lost", self.res.sounds.defeat)
  end
end

---Takes it out of the player's hands, and tells the level once the jingle has played.
---@param state "arrived"|"lost"
---@param jingle ms.Sound
function Hero:retire(state, jingle)
  self.state = state
  ms.audio.stop_music(0.2)
  jingle:play()
  self:after(PAUSE_AT_END, function()
    self:emit(state)
  end)
end

return Hero
