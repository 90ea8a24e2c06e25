-- The animated transition from one set of visible scenes to the next. Scenes that have left the stack stay alive,
-- frozen, until it ends.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local modifiers = require("entity/modifiers")
local native = require("native")

local transition = {}

transition.KINDS = { fade = true, cross_fade = true, slide = true }
transition.DIRECTIONS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
transition.KEYS = { transition = true, duration = true, ease = true, direction = true, color = true }

local DEFAULT_DURATION = 0.4
local INSTANT = 1e-6

---@class Transition
---@field kind string
---@field duration number
---@field ease fun(t: number): number
---@field direction number[]
---@field color number[]
---@field from? integer[]
---@field to? integer[]
---@field t? number
---@field backwards? boolean

---@type Transition?
local running

---Reads a scene change's transition options. Returns nil if the change is instant.
---@param options table
---@param default_direction string
---@return Transition?
function transition.read(options, default_direction)
  if options.transition == nil then
    for _, key in ipairs(errors.keys_of(transition.KEYS)) do
      if options[key] ~= nil then
        errors.fail('%s belongs to a transition; add transition = "fade", "cross_fade" or "slide"', key)
      end
    end
    return nil
  end
  check.choice(options.transition, "transition", transition.KINDS)
  local ease, red, green, blue = options.ease or "linear", check.color(options.color or "black", "color")
  local read = {
    kind = options.transition,
    duration = check.seconds(options.duration or DEFAULT_DURATION, "duration"),
    ease = type(ease) == "function" and ease or check.choice(ease, "ease", modifiers.ease),
    direction = check.choice(options.direction or default_direction, "direction", transition.DIRECTIONS),
    color = { red, green, blue },
  }
  return read.duration > INSTANT and read or nil
end

---@return boolean
function transition.is_running()
  return running ~= nil
end

---Whether the running transition draws a scene.
---@param slot integer
---@return boolean
function transition.shows(slot)
  for _, scenes in ipairs(running and { running.from, running.to } or {}) do
    for _, shown in ipairs(scenes) do
      if shown == slot then
        return true
      end
    end
  end
  return false
end

---Starts a transition, or shows `to` at once if `new` is nil. A running transition is cut short, unless the new one is
---of the same kind and returns to where it started: then it reverses from its current progress.
---@param new Transition?
---@param from integer[]
---@param to integer[]
function transition.start(new, from, to)
  local old = running
  if
    new
    and old
    and old.kind == new.kind
    and not old.backwards
    and table.concat(old.from, " ") == table.concat(to, " ")
  then
    old.backwards, old.duration = true, new.duration
    return
  end
  running = new
  if new then
    new.from, new.to, new.t = from, to, 0
  end
  bindings.set_transition(new)
end

---@param dt number
function transition.advance(dt)
  if not running then
    return
  end
  running.t = running.t + (running.backwards and -dt or dt) / running.duration
  if (running.backwards and running.t or 1 - running.t) * running.duration <= INSTANT then
    return transition.start(nil, {}, {})
  end
  native.set_transition_progress(modifiers.apply_ease(running.ease, running.t))
end

return transition
