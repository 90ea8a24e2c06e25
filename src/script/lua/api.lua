-- The module that scripts get from `require "moonstage"`.

local check = require("check")
local classes = require("classes")
local errors = require("errors")
local events = require("events")
local host = require("host")
local input = require("input")
local modifiers = require("modifiers")
local opaque = require("opaque")
local runs = require("runs")

require("sprite")
require("shapes")
require("text")
require("scene")

local api = {}

api.clock = { tick = 0, seconds = 0, dt = 0 }

local readers = {}
for key in pairs(api.clock) do
  readers[key] = function(clock)
    return clock[key]
  end
end

local Clock = opaque.type("clock", readers, {})
api.clock_members = Clock.members

local ms = {
  ease = modifiers.ease,
  input = input.api,
  time = Clock.new(api.clock),
  wait = runs.wait,
}
api.ms = ms

for _, kind in ipairs { "entity", "sprite", "rect", "circle", "line", "polygon", "text", "scene" } do
  ms[kind] = classes.kinds[kind]
end
for name, constructor in pairs(modifiers.constructors) do
  ms[name] = constructor
end

function ms.on(event, fn)
  if event == ms then
    errors.fail("write ms.on, with a dot")
  end
  return events.on(events.GAME, event, fn)
end

function ms.emit(event, ...)
  return events.emit(events.GAME, check.string(event, "the event's name"), ...)
end

function ms.quit(code)
  host.quit(check.whole(code or 0, "the exit code", 0, 255))
end

return api
