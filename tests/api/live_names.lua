-- Runs beside the prelude, and returns the names in the tables that the engine really works from.

local api = require("api")
local classes = require("classes")
local errors = require("errors")
local events = require("events")
local host = require("host")
local images = require("images")
local input = require("input")
local modifiers = require("modifiers")
local store = require("store")
local testing = require("testing")

local keys = errors.keys_of

local function only(set, wanted)
  local kept = {}
  for name in pairs(set) do
    kept[name] = wanted(name) or nil
  end
  return keys(kept)
end

local function shared_by(first, second)
  return only(first, function(name)
    return second[name]
  end)
end

local names = {
  ms = keys(api.ms),
  Globals = keys(testing.globals),
  ["ms.Game"] = keys(require("hooks").STAGES),
  ["ms.Time"] = keys(api.clock_members),
  ["ms.Load"] = keys(images.load),
  ["ms.ImageOptions"] = keys(images.KEYS.image),
  ["ms.SheetOptions"] = keys(images.KEYS.sheet),
  ["ms.Filter"] = keys(images.FILTERS),
  ["ms.Image"] = keys(images.members),
  ["ms.ColorName"] = keys(require("check").COLOR_NAMES),
  ["ms.Blend"] = keys(host.blends),
  ["ms.RunKind"] = keys(host.queues),
  ["ms.Event"] = keys(events.BUILT_IN),
  ["ms.Handle"] = keys(require("handle").members),
  ["ms.AnimateOptions"] = keys(require("sprite").ANIMATE_KEYS),
  ["ms.Font"] = keys(host.fonts),
  ["ms.Align"] = keys(host.aligns),
  ["ms.Ease"] = keys(api.ms.ease),
  ["ms.ModifierOptions"] = shared_by(modifiers.KEYS.to, modifiers.KEYS.loop),
  ["ms.LeafOptions"] = shared_by(modifiers.KEYS.to, modifiers.KEYS.path),
  ["ms.GroupOptions"] = keys(modifiers.KEYS.sequence, modifiers.KEYS.parallel),
  ["ms.Input"] = keys(api.ms.input),
  ["ms.Key"] = keys(host.keys),
  ["ms.Button"] = keys(host.buttons),
  ["ms.ButtonKey"] = only(input.HOLDABLE, function(name)
    return not host.keys[name]
  end),
  ["ms.TestOptions"] = keys(testing.OPTIONS),
  ["ms.Test"] = keys(testing.methods, { scene = true }),
  ["ms.Expectation"] = keys(require("expect").matchers, { never = true }),
  ["ms.Class"] = { "extend" },
}

local function capitalised(name)
  return "ms." .. string.gsub(name, "^.", string.upper)
end

for _, kind in ipairs { "to", "by", "jump", "path", "bezier", "spline", "loop" } do
  names[capitalised(kind) .. "Options"] = keys(modifiers.KEYS[kind])
end

for kind, class in pairs(classes.kinds) do
  local members = {}
  for _, name in ipairs(keys(store.natures[class].properties, class, classes.kinds.entity)) do
    members[name] = name ~= "extend" or nil
  end
  names[capitalised(kind)] = keys(members)
  names[capitalised(kind) .. "Class"] = api.ms[kind] and api.ms[kind].extend and { "extend" }
end

-- The fields of events are read from real ones.
local scene = api.ms.scene {}
require("scene").playing = scene[0]
require("native").play(scene[0])
for event, class in pairs { key_down = "ms.KeyEvent", pointer_down = "ms.PointerEvent" } do
  api.ms.on(event, function(e)
    names[class] = keys(e)
  end)
end
input.key("a", true)
input.pointer("pointer_down", 0, 0, "left")

return names
