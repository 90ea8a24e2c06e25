-- Runs beside the prelude, and returns the names in the tables that the engine really works from.

local actions = require("input/actions")
local api = require("game/api")
local bindings = require("bindings")
local body = require("physics/body")
local classes = require("entity/classes")
local collision_shapes = require("physics/shapes")
local errors = require("core/errors")
local events = require("entity/events")
local fonts = require("graphics/fonts")
local images = require("graphics/images")
local input = require("input/api")
local maps = require("graphics/maps")
local modifiers = require("entity/modifiers")
local paths = require("physics/paths")
local shapes = require("graphics/shape")
local store = require("entity/store")
local testing = require("tools/testing")
local transition = require("scene/transition")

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
  ["ms.Game"] = keys(require("scene/lifecycle").STAGES),
  ["ms.Time"] = keys(api.clock_members),
  ["ms.Load"] = keys(api.ms.load),
  ["ms.CsvOptions"] = keys(require("mods/data").CSV_KEYS),
  ["ms.ListOptions"] = keys(require("mods/data").LIST_KEYS),
  ["ms.Json"] = keys(api.ms.json),
  ["ms.JsonOptions"] = keys(require("storage/json").ENCODE_KEYS),
  ["ms.ImageOptions"] = keys(images.KEYS.image),
  ["ms.SheetOptions"] = keys(images.KEYS.sheet),
  ["ms.Filter"] = keys(require("storage/assets").FILTERS),
  ["ms.Image"] = keys(images.members),
  ["ms.BlankOptions"] = keys(images.KEYS.blank),
  ["ms.Wrap"] = keys(images.WRAPS),
  ["ms.FontOptions"] = keys(fonts.KEYS),
  ["ms.LoadedFont"] = keys(fonts.members),
  ["ms.MeasureOptions"] = keys(require("graphics/spans").MEASURE_KEYS),
  ["ms.Span"] = keys(require("graphics/spans").KEYS),
  ["ms.TextStyle"] = keys(require("graphics/spans").STYLE_KEYS),
  ["ms.Language"] = keys(require("language/api").members),
  ["ms.ThumbnailOptions"] = keys(images.THUMBNAIL_KEYS),
  ["ms.CursorImage"] = keys(require("input/cursor").KEYS),
  ["ms.Monitor"] = keys(api.ms.window.monitors[1]),
  ["ms.Clipboard"] = keys(api.ms.clipboard),
  ["ms.Picture"] = keys(require("ui/looks").PICTURE_KEYS),
  ["ms.StateLooks"] = keys(require("ui/looks").STATES),
  ["ms.TextDirection"] = keys(require("ui/theme").DIRECTIONS),
  ["ms.LabelAlign"] = keys(require("ui/controls").LABEL_ALIGNS),
  ["ms.Option"] = keys(require("ui/drop_down").OPTION_KEYS),
  ["ms.Justify"] = keys(require("ui/flow").JUSTIFIES),
  ["ms.Device"] = keys(require("input/names").DEVICES),
  ["ms.Capture"] = keys(require("input/capture").members),
  ["ms.RumbleOptions"] = keys(require("input/pads").RUMBLE_KEYS),
  ["ms.Http"] = keys(api.ms.http),
  ["ms.Method"] = keys(require("network/http").METHODS),
  ["ms.RequestOptions"] = keys(require("network/http").KEYS),
  ["ms.Request"] = keys(require("network/http").members),
  ["ms.NetworkError"] = keys(require("tools/test_outside").CAUSES),
  ["ms.SocketOptions"] = keys(require("network/socket").KEYS),
  ["ms.Socket"] = keys(require("network/socket").members),
  ["ms.TestRequest"] = keys(require("tools/test_outside").request_members),
  ["ms.TestInsets"] = keys(require("tools/test_input").INSET_KEYS),
  ["ms.TestReply"] = keys(require("tools/test_outside").REPLY_KEYS),
  ["ms.TestSocket"] = keys(require("tools/test_outside").socket_members),
  ["ms.EffectOptions"] = keys(require("graphics/effect").KEYS),
  ["ms.Effect"] = keys(require("graphics/effect").members),
  ["ms.Brush"] = keys(require("graphics/brush").members),
  ["ms.Vertex"] = keys(require("graphics/mesh").VERTEX_KEYS),
  ["ms.Sort"] = keys(require("entity/grouping").SORTS),
  ["ms.Cap"] = keys(shapes.CAPS),
  ["ms.Join"] = keys(shapes.JOINS),
  ["ms.ColorName"] = keys(require("core/check").COLOR_NAMES),
  ["ms.Blend"] = keys(bindings.blends),
  ["ms.RunKind"] = keys(bindings.queues),
  ["ms.Event"] = keys(events.BUILT_IN),
  ["ms.Handle"] = keys(require("entity/handle").members),
  ["ms.AnimateOptions"] = keys(require("graphics/sprite").ANIMATE_KEYS),
  ["ms.Font"] = keys(bindings.fonts),
  ["ms.Align"] = keys(bindings.aligns),
  ["ms.Ease"] = keys(api.ms.ease),
  ["ms.ModifierOptions"] = shared_by(modifiers.KEYS.to, modifiers.KEYS.loop),
  ["ms.LeafOptions"] = shared_by(modifiers.KEYS.to, modifiers.KEYS.path),
  ["ms.GroupOptions"] = keys(modifiers.KEYS.sequence, modifiers.KEYS.parallel),
  ["ms.Input"] = keys(api.ms.input),
  ["ms.Key"] = keys(bindings.keys),
  ["ms.MouseButton"] = keys(bindings.buttons),
  ["ms.Control"] = only(actions.HOLDABLE, function(name)
    return not bindings.keys[name] and not bindings.pad_buttons[name]
  end),
  ["ms.PadButton"] = keys(bindings.pad_buttons),
  ["ms.PadAxis"] = keys(bindings.pad_axes),
  ["ms.AxisBinding"] = keys(actions.AXIS_KEYS),
  ["ms.Window"] = keys(require("input/window").members),
  ["ms.Director"] = keys(api.ms.director),
  ["ms.ChangeOptions"] = keys(require("scene/director").KEYS),
  ["ms.TransitionOptions"] = keys(transition.KEYS),
  ["ms.Transition"] = keys(transition.KINDS),
  ["ms.Direction"] = keys(transition.DIRECTIONS),
  ["ms.PreloadOptions"] = keys(require("scene/preload").KEYS),
  ["ms.Preload"] = keys(require("scene/preload").members),
  ["ms.FollowOptions"] = keys(require("scene/camera").FOLLOW_KEYS),
  ["ms.AimOptions"] = keys(require("scene/camera").AIM_KEYS),
  ["ms.TestOptions"] = keys(testing.OPTIONS),
  ["ms.SnapshotOptions"] = keys(testing.SNAPSHOT_KEYS),
  ["ms.ReplayOptions"] = keys(testing.REPLAY_KEYS),
  ["ms.TaskOptions"] = keys(require("entity/runs").TASK_KEYS),
  ["ms.Test"] = keys(testing.methods, { scene = true }),
  ["ms.Expectation"] = keys(require("tools/expect").matchers, { never = true }),
  ["ms.Save"] = keys(api.ms.save),
  ["ms.SaveSlot"] = keys(api.ms.save.slot("a")),
  ["ms.Mods"] = keys(api.ms.mod),
  ["ms.Audio"] = keys(api.ms.audio),
  ["ms.Sound"] = keys(require("audio/api").sound_members),
  ["ms.Voice"] = keys(require("audio/api").voice_members),
  ["ms.PlayOptions"] = keys(require("audio/api").PLAY_KEYS),
  ["ms.Bus"] = keys(require("audio/buses").Bus.members),
  ["ms.Map"] = keys(maps.members),
  ["ms.MapOptions"] = keys(maps.KEYS),
  ["ms.Tileset"] = keys(maps.tileset_members),
  ["ms.TilesetOptions"] = keys(maps.TILESET_KEYS),
  ["ms.TileFlips"] = keys(require("graphics/map_cells").FLIP_KEYS),
  ["ms.RowsOptions"] = keys(require("graphics/map_cells").ROWS_KEYS),
  ["ms.SpawnOptions"] = keys(require("graphics/map_spawn").KEYS),
  ["ms.SheetTerrain"] = keys(require("graphics/terrains").KEYS),
  ["ms.TerrainLayout"] = keys(require("graphics/terrains").LAYOUTS),
  ["ms.SightOptions"] = keys(paths.SIGHT_KEYS),
  ["ms.WalkOptions"] = shared_by(paths.PATH_KEYS, paths.FLOW_KEYS),
  ["ms.FindPathOptions"] = keys(paths.PATH_KEYS),
  ["ms.FlowOptions"] = keys(paths.FLOW_KEYS),
  ["ms.FlowField"] = keys(paths.flow_members),
  ["ms.EmitterShape"] = keys(require("graphics/particles").SHAPES),
  ["ms.Shape"] = keys(collision_shapes.KEYS),
  ["ms.ShapeKind"] = keys(collision_shapes.SHAPES),
  ["ms.BodyType"] = keys(body.TYPES),
  ["ms.BodyOptions"] = keys(body.KEYS),
  ["ms.Body"] = keys(body.members),
  ["ms.CastOptions"] = keys(require("physics/space").CAST_KEYS),
  ["ms.JointType"] = keys(require("physics/joint").TYPES),
  ["ms.Theme"] = keys(require("ui/theme").KEYS),
  ["ms.CrossAlign"] = keys(require("ui/flow").ALIGNS),
  ["ms.Side"] = keys(require("ui/touch").SIDES),
  ["ms.Pin"] = keys(require("ui/pin").POSITIONS),
  ["ms.Class"] = { "extend" },
}

local function capitalised(name)
  return "ms." .. string.gsub("_" .. name, "_(.)", string.upper)
end

for _, kind in ipairs { "to", "by", "jump", "path", "bezier", "spline", "loop" } do
  names[capitalised(kind) .. "Options"] = keys(modifiers.KEYS[kind])
end

for kind, class in pairs(classes.kinds) do
  local members = {}
  for _, name in ipairs(keys(store.class_info[class].properties, class, classes.kinds.entity)) do
    members[name] = name ~= "extend" or nil
  end
  names[capitalised(kind)] = keys(members)
  names[capitalised(kind) .. "Class"] = api.ms[kind] and api.ms[kind].extend and { "extend" }
end

names["ms.Widget"] = keys(require("ui/widget").shared)
table.move(names["ms.Entity"], 1, #names["ms.Entity"], #names["ms.Widget"] + 1, names["ms.Widget"])
names["ms.Container"] = names["ms.Row"]

local in_scenes = {}
for _, name in ipairs(names["ms.Scene"]) do
  in_scenes[name] = true
end
names["ms.LayerBase"] = only(in_scenes, function(name)
  return classes.kinds.layer[name] or store.class_info[classes.kinds.layer].properties[name]
end)

names["ms.CellMap"] = only(classes.kinds.grid, function(name)
  return rawget(classes.kinds.tilemap, name) == classes.kinds.grid[name]
end)
table.move(
  { "columns", "rows", unpack(names["ms.Entity"]) },
  1,
  #names["ms.Entity"] + 2,
  #names["ms.CellMap"] + 1,
  names["ms.CellMap"]
)

-- The fields of events are read from real ones.
local hooks = require("main/entry").functions
require("sandbox/modules").loaded.blank = {
  scene = function()
    return api.ms.scene {}
  end,
}
hooks.resources("blank")
hooks.scene()
local CLASSES = {
  key_down = "Key",
  text_input = "Text",
  action_down = "Action",
  pad_connected = "Pad",
  pad_down = "PadButton",
  pointer_down = "Pointer",
  pointer_up = "Release",
  drag = "Drag",
  wheel = "Wheel",
  pointer_motion = "Motion",
  pinch = "Pinch",
  quit = "Quit",
  save_error = "SaveError",
}
for event, class in pairs(CLASSES) do
  api.ms.on(event, function(e)
    names["ms." .. class .. "Event"] = keys(e)
  end)
end
api.ms.input.bind("jump", "pad_south")
for _, event in ipairs {
  { kind = "key", key = "a", label = "a", down = true },
  { kind = "text", text = "a" },
  { kind = "save_error", message = "a" },
  { kind = "pad_changed", device = 1, control = "pad_south", value = 1 },
  { kind = "wheel", dx = 0, dy = 1 },
  { kind = "motion", dx = 0, dy = 1 },
  { kind = "pointer", phase = "down", x = 0, y = 0 },
  { kind = "pointer", phase = "up", x = 50, y = 0 },
  { kind = "pointer", touch = 1, phase = "down", x = 0, y = 0 },
  { kind = "pointer", touch = 2, phase = "down", x = 9, y = 0 },
  { kind = "pointer", touch = 2, phase = "move", x = 50, y = 0 },
} do
  input.deliver(event)
end
hooks.announce_quit("close")

local connections = require("network/connections")
require("network/addresses").refusal = function() end
local request = api.ms.http.get("https://example.com")
connections.flush()
local headers = { ["content-type"] = "application/json" }
connections.deliver(1, { what = "reply", status = 500, url = "", headers = headers, body = { text = "1" } })
names["ms.Reply"] = keys(request.reply)

local mod_plan = require("mods/plan")
local broken = { id = "a", version = "1.0.0", prefix = "mods/a/", problem = "broken" }
broken.settings = { { key = "size", default = 1, min = 0, max = 2, step = 1, choices = { 1 } } }
broken.depends, broken.optional, broken.conflicts, broken.hosts, broken.assets = {}, {}, {}, {}, {}
mod_plan.use(mod_plan.make { mods = { broken } })
names["ms.ModInfo"] = keys(api.ms.mod.list()[1])
names["ms.ModOption"] = keys(api.ms.mod.list()[1].options[1])
names["ms.ModCaller"] = keys(require("mods/api").api_for("a", {}).caller())

return names
