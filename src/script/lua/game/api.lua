-- The module that scripts get from `require "moonstage"`.

local assets = require("storage/assets")
local audio = require("audio/api")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local clipboard = require("input/clipboard")
local clock = require("core/clock")
local director = require("scene/director")
local errors = require("core/errors")
local events = require("entity/events")
local http = require("network/http")
local input = require("input/api")
local json = require("storage/json")
local language = require("language/api")
local links = require("network/links")
local modifiers = require("entity/modifiers")
local opaque = require("core/opaque")
local overrides = require("core/overrides")
local phrase = require("core/phrase")
local runs = require("entity/runs")
local save = require("storage/save")
local socket = require("network/socket")
local spans = require("graphics/spans")
local store = require("entity/store")
local theme = require("ui/theme")
local window = require("input/window")

-- A module in one of these folders adds its kinds, properties and loaders as it loads.
local FEATURE_FOLDERS =
  { entity = true, graphics = true, audio = true, physics = true, ui = true, scene = true }
for _, name in ipairs(bindings.prelude_modules) do
  if FEATURE_FOLDERS[string.match(name, "^[^/]+")] then
    require(name)
  end
end

local api = {}

local MAX_TOAST_BYTES = 2000

---@type Overridable
local TIME = {
  read = function()
    return clock.scale
  end,
  write = function(_, scale)
    clock.set_scale(scale)
  end,
}

local Clock = opaque.type("clock", opaque.getters("tick", "seconds", "dt", "scale"), {}, {
  scale = function(_, value)
    overrides.set(TIME, "scale", check.between(value, "scale", 0, 100))
  end,
})
api.clock_members = Clock.members

---@return table
function api.new_clock()
  return Clock.new(clock)
end

local ms = {
  audio = audio.api,
  director = director.api,
  ease = modifiers.ease,
  json = json.api,
  load = assets.load,
  window = window.new(),
  input = input.api,
  time = api.new_clock(),
  save = save.api_for("game"),
  theme = theme.facade,
  wait = runs.wait,
  measure_text = spans.measure,
  text_styles = spans.styles,
  tr = language.tr,
  markup = language.markup,
  language = language.new(),
  clipboard = clipboard.api,
  http = http.api,
  websocket = socket.open,
  open_link = links.open,
}
api.ms = ms

---Lets a higher-level module add a member to `ms`.
---@param name string
---@param value any
function api.add(name, value)
  ms[name] = value
end

for name, class in pairs(classes.kinds) do
  ms[name] = not store.class_info[class].spec.is_hidden and class or nil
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
  text = (type(text) == "number" or phrase.inside(text)) and tostring(text) or check.string(text, "the toast")
  bindings.toast(
    string.sub(text, 1, MAX_TOAST_BYTES),
    check.between(seconds or 3, "the toast's seconds", 0, 3600)
  )
end

function ms.quit(code)
  bindings.quit(check.whole(code or 0, "the exit code", 0, 255))
end

return api
