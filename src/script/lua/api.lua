-- The module that scripts get from `require "moonstage"`.

local assets = require("assets")
local audio = require("audio")
local body = require("physics/body")
local check = require("check")
local classes = require("classes")
local director = require("director")
local errors = require("errors")
local events = require("events")
local fonts = require("fonts")
local host = require("host")
local input = require("input")
local modifiers = require("modifiers")
local opaque = require("opaque")
local runs = require("runs")
local save = require("save")
local switches = require("mods/switches")
local theme = require("ui/theme")
local window = require("window")

require("images")
require("sprite")
require("particles")
require("tilemap")
require("shapes")
require("text")
require("layers")
require("mesh")
require("canvas")
require("physics/joint")
require("ui/controls")
require("ui/containers")
require("ui/text_field")
require("ui/touch")

local api = {}

local MAX_TOAST_BYTES = 2000

api.clock = { tick = 0, seconds = 0, dt = 0, scale = 1 }
body.clock = api.clock

local Clock = opaque.type("clock", opaque.getters("tick", "seconds", "dt", "scale"), {}, {
  scale = function(clock, value)
    clock.scale = check.between(value, "scale", 0, 100)
  end,
})
api.clock_members = Clock.members

---@return table
function api.new_clock()
  return Clock.new(api.clock)
end

local ms = {
  audio = audio.api,
  director = director.api,
  ease = modifiers.ease,
  load = assets.load,
  window = window.new(),
  input = input.api,
  time = api.new_clock(),
  save = save.api_for("game"),
  mod = switches.api_for(false, {}),
  theme = theme.facade,
  wait = runs.wait,
  measure_text = fonts.measure,
}
api.ms = ms

for _, kind in ipairs {
  "entity",
  "sprite",
  "rect",
  "circle",
  "line",
  "polygon",
  "text",
  "scene",
  "layer",
  "particles",
  "tilemap",
  "mesh",
  "canvas",
  "joint",
  "button",
  "toggle",
  "slider",
  "text_field",
  "progress_bar",
  "row",
  "column",
  "list",
  "stick",
  "touch_button",
} do
  ms[kind] = classes.kinds[kind]
end
for name, constructor in pairs(modifiers.constructors) do
  ms[name] = constructor
end

function ms.on(event, fn)
  if event == ms then
    errors.fail("write ms.on, with a dot")
  elseif event == "draw" then
    errors.fail('only an entity draws; use scene:on("draw", ...) or scene.hud:on("draw", ...)')
  end
  return events.on(events.GAME, event, fn)
end

function ms.emit(event, ...)
  return events.emit(events.GAME, check.string(event, "the event's name"), ...)
end

function ms.toast(text, seconds)
  text = type(text) == "number" and tostring(text) or check.string(text, "the toast")
  host.toast(
    string.sub(text, 1, MAX_TOAST_BYTES),
    check.between(seconds or 3, "the toast's seconds", 0, 3600)
  )
end

function ms.quit(code)
  host.quit(check.whole(code or 0, "the exit code", 0, 255))
end

return api
