---@meta moonstage
-- The API as editors see it. docs/reference.md is made from this file by `make reference`, and a test
-- compares it with the running engine in both directions. A line that starts with `-- #` begins a section.

-- LuaJIT has no such library, so editors do not know the one that scripts get.
---@type table<string, any>
utf8 = {}

-- # The game

---What `scripts/main.lua` returns. Only `scene` is required; they are called in this order.
---@class ms.Game
---@field engine_options? fun(): ms.Options Settings, under the same names as in runtime.toml, which wins over them.
---@field resources? fun(load: ms.Load): table Asks for assets. What it returns is `res`.
---@field scene fun(res: any, params: table): ms.Scene Builds the scene, once every asset has loaded.
---@field populate? fun(scene: ms.Scene, res: any) Adds to the finished scene.
---@field created? fun() The last step before the first tick.

---What `engine_options()` returns.
---@class ms.Options
---@field title? string The window's title.
---@field width? integer The view's width, which the game is written for. Default 800.
---@field height? integer The view's height. Default 600.
---@field window_width? integer Default: the view's.
---@field window_height? integer Default: the view's.
---@field scaling? ms.Scaling How the view is placed in a window of another size. Default `"fit"`.
---@field fullscreen? boolean Default false.
---@field resizable? boolean Default true.
---@field vsync? boolean Default true.
---@field backend? ms.Backend The graphics API. Default `"auto"`.
---@field tick_rate? number Ticks a second, from 1 to 1000. Default 60.
---@field id? string The name of the folder that is kept for the game's saves. It is only checked, as nothing is saved yet.
---@field api? integer The version of this API that the game was written for. Absent means 1.

---@alias ms.Scaling
---| "fit" # As large as fits, with black bars.
---| "fill" # Covers the window, and crops the rest.
---| "stretch" # Covers the window, out of proportion.
---| "expand" # As `fit`, but shows more of the scene in place of bars.
---| "integer" # As `fit`, by a whole factor of physical pixels.
---| "none" # One unit is one pixel of the desktop, and the window decides how much shows.

---@alias ms.Backend "auto"|"gl"|"vulkan"|"metal"|"dx12"

---The module that `require "moonstage"` returns. Each kind of entity is called with one table of properties.
---@class ms
---@field entity ms.EntityClass A group, which draws nothing itself.
---@field sprite ms.SpriteClass An image, or one frame of a sheet.
---@field rect ms.RectClass A filled rectangle.
---@field circle ms.CircleClass A filled circle or ellipse.
---@field line ms.LineClass A line through points.
---@field polygon ms.PolygonClass A filled polygon.
---@field text ms.TextClass Plain text.
---@field scene ms.SceneClass The root that `scene` returns.
---@field input ms.Input The state of keys and the pointer.
---@field time ms.Time The game's clock.
---@field ease table<ms.Ease, fun(t: number): number> The curves, as functions from 0..1.
local ms = {}

---Listens on the game itself, before any entity. The handler gets no entity: `fn(dt)`, `fn(e)`.
---@param event ms.Event|string
---@param fn fun(...: any): boolean?
---@return ms.Handle
function ms.on(event, fn) end

---Calls the game's handlers for an event, and says whether one consumed it by returning true.
---@param event string
---@param ... any
---@return boolean
function ms.emit(event, ...) end

---Inside a task: waits for some seconds, until a handle is done, or until a function returns true. With
---nothing or 0, waits for the next tick.
---@param what? number|ms.Handle|fun(): any
function ms.wait(what) end

---Ends the run after this tick.
---@param code? integer The exit code, from 0 (the default) to 255.
function ms.quit(code) end

---`ms.time`. It is read-only.
---@class ms.Time
---@field tick integer Counts ticks from 1, and is 0 before the first.
---@field seconds number Game time at the end of this tick.
---@field dt number The length of a tick.

-- # Assets

---What `resources` is given. Calls return at once and decode on workers. Paths start in `assets/`.
---@class ms.Load
local Load = {}

---Loads a PNG or JPEG file.
---@param path string
---@param options? ms.ImageOptions
---@return ms.Image
function Load.image(path, options) end

---Loads an image as a grid of equal frames, numbered from 1 along the rows.
---@param path string
---@param options ms.SheetOptions
---@return ms.Image
function Load.sheet(path, options) end

---@class ms.ImageOptions
---@field filter? ms.Filter Default `"linear"`; `"nearest"` keeps pixel art sharp.

---Give a count or a size for each axis. An axis with neither has one frame.
---@class ms.SheetOptions: ms.ImageOptions
---@field columns? integer Frames across.
---@field rows? integer Frames down.
---@field frame_width? integer In pixels, in place of `columns`.
---@field frame_height? integer In pixels, in place of `rows`.

---@alias ms.Filter "linear"|"nearest"

---A loaded image or sheet. Reading a field waits for it to load.
---@class ms.Image
---@field width integer Of one frame.
---@field height integer Of one frame.
---@field frames integer How many it has.

-- # Entities

---What every entity has. Units are pixels, seconds and degrees; y points down and rotation is clockwise.
---@class ms.Entity
---@field x number Where the anchor sits in the parent.
---@field y number Where the anchor sits in the parent.
---@field z number Siblings draw by this, then in the order added. Below 0 is behind the parent.
---@field rotation number About the anchor.
---@field scale number Sets `scale_x` and `scale_y`, and reads `scale_x`.
---@field scale_x number Default 1. A negative scale flips.
---@field scale_y number Default 1.
---@field skew_x number In degrees.
---@field skew_y number In degrees.
---@field anchor_x number A fraction of the width. Default 0.5.
---@field anchor_y number A fraction of the height. Default 0.5.
---@field width number Before scaling.
---@field height number Before scaling.
---@field color ms.Color Sets `red`, `green`, `blue` and, if given, `alpha`. Reads as `"#rrggbb"`.
---@field red number From 0 to 1. The entity's own; children do not inherit it.
---@field green number From 0 to 1.
---@field blue number From 0 to 1.
---@field alpha number From 0 to 1. Multiplies down the tree.
---@field velocity_x number Pixels a second, in the parent's space.
---@field velocity_y number Pixels a second.
---@field acceleration_x number Pixels a second, per second.
---@field acceleration_y number Pixels a second, per second.
---@field angular_velocity number Degrees a second.
---@field name string? For `find` and for messages.
---@field data table A plain table for the game's own use.
---@field blend ms.Blend Default `"alpha"`.
---@field visible boolean False hides it and its children, from the pointer too. They still update.
---@field children_visible boolean False hides only its children.
---@field paused boolean True freezes it and its children.
---@field children_paused boolean True freezes only its children.
---@field parent ms.Entity? Read-only.
---@field alive boolean Read-only. False from the moment that it is destroyed.
---@field child_count integer Read-only.
local Entity = {}

---`"#rgb"`, `"#rgba"`, `"#rrggbb"`, `"#rrggbbaa"`, a list of three or four numbers from 0 to 1, or a name.
---@alias ms.Color string|number[]|ms.ColorName

---@alias ms.ColorName "black"|"white"|"gray"|"red"|"green"|"blue"|"yellow"|"cyan"|"magenta"|"orange"

---@alias ms.Blend "alpha"|"add"|"multiply"|"screen"|"replace"

---Makes `child` the last child, taking it from its old parent, and returns it.
---@generic T: ms.Entity
---@param child T
---@return T
function Entity:add(child) end

---Takes it from its parent. It is frozen until it is added again.
function Entity:detach() end

---Ends it and its children, with their handlers, modifiers, timers and tasks. Doing so twice is harmless.
function Entity:destroy() end

---A copy of the list of children, in the order added.
---@return any[]
function Entity:children() end

---The first descendant with that name, depth first, or nil. A scene also searches its `hud`.
---@param name string
---@return any
function Entity:find(name) end

---Whether it was made from that class, or from one that extends it.
---@param class table
---@return boolean
function Entity:is(class) end

---Converts a point of its own space to scene coordinates.
---@param x number
---@param y number
---@return number, number
function Entity:to_scene(x, y) end

---Converts scene coordinates to its own space. Along an axis with a scale of 0 the answer is 0.
---@param x number
---@param y number
---@return number, number
function Entity:to_local(x, y) end

---Whether its shape covers a point in scene coordinates.
---@param x number
---@param y number
---@return boolean
function Entity:contains(x, y) end

---Whether two shapes overlap or touch. Children are not counted, and a line has no thickness here.
---@param other ms.Entity
---@return boolean
function Entity:collides_with(other) end

---Shows this tick's move at once, with no frames in between. Use it after a teleport.
function Entity:snap() end

---Plays a modifier.
---@param modifier ms.Modifier
---@return ms.Handle
function Entity:run(modifier) end

---Listens for one of the engine's events or the game's own. The handler gets the entity first.
---@param event ms.Event|string
---@param fn fun(self: any, ...: any): boolean?
---@return ms.Handle
function Entity:on(event, fn) end

---Calls this entity's handlers for an event, and says whether one consumed it by returning true.
---@param event string
---@param ... any
---@return boolean
function Entity:emit(event, ...) end

---Calls `fn` once.
---@param seconds number
---@param fn fun(self: any)
---@return ms.Handle
function Entity:after(seconds, fn) end

---Calls `fn` again and again, with how many times it has fired.
---@param seconds number
---@param fn fun(self: any, count: integer)
---@return ms.Handle
function Entity:every(seconds, fn) end

---Runs `fn` as a coroutine that may call `ms.wait`. It starts in the next phase for tasks.
---@param fn fun(self: any)
---@return ms.Handle
function Entity:task(fn) end

---Cancels its modifiers, animation, timers and tasks, or those of one kind. Handlers stay.
---@param kind? ms.RunKind
function Entity:cancel_all(kind) end

---@alias ms.RunKind "modifiers"|"animations"|"timers"|"tasks"

---@alias ms.Event
---| "update" # `(self, dt)`, before motion.
---| "late_update" # `(self, dt)`, after motion.
---| "destroy" # `(self)`. It is already dead, but its numbers can be read.
---| "key_down" # `(self, e)` with an `ms.KeyEvent`. A held key does not repeat.
---| "key_up" # `(self, e)` with an `ms.KeyEvent`.
---| "pointer_down" # `(self, e)` with an `ms.PointerEvent`.
---| "pointer_move" # `(self, e)` with an `ms.PointerEvent`.
---| "pointer_up" # `(self, e)` with an `ms.PointerEvent`.
---| "show" # `(scene)`, before its first tick.
---| "resize" # `(scene, width, height)`, after `show` and whenever the window changes size.
---| "hide" # `(scene)`, when the run ends.
---| "dispose" # `(scene)`, after `hide`.

---What `run`, `animate`, `on`, `after`, `every` and `task` return.
---@class ms.Handle
---@field done boolean Read-only. It has finished or was cancelled, or its entity was destroyed.
local Handle = {}

---Ends it where it is, without `on_finish`. Harmless when it is done.
function Handle:cancel() end

---Holds it until `resume`.
function Handle:pause() end

---Lets it go on.
function Handle:resume() end

---A sprite takes the size of its image, until you set another.
---@class ms.Sprite: ms.Entity
---@field image ms.Image? Setting another ends the animation and shows frame 1.
---@field frame integer From 1.
local Sprite = {}

---Plays frames of its sheet, in place of the animation before. By default all, at 10 a second, for ever.
---@param options? ms.AnimateOptions
---@return ms.Handle
function Sprite:animate(options) end

---@class ms.AnimateOptions: ms.ModifierOptions
---@field frames? integer[] The frames to show, in any order.
---@field first? integer With `last`, in place of `frames`. Default 1.
---@field last? integer Default: the sheet's last. Below `first`, it plays backwards.
---@field fps? number Frames a second.
---@field durations? number[] Seconds for each frame, in place of `fps`.
---@field count? integer How many times to play. It then stays on the last frame.
---@field on_loop? fun(self: any, rounds: integer) Each time that it starts over.

---A rectangle of `width` by `height`.
---@class ms.Rect: ms.Entity

---A circle, or with unequal `width` and `height` an ellipse.
---@class ms.Circle: ms.Entity
---@field radius number Sets `width` and `height` to twice this.

---A line. Its anchor does not move it, and its size is that of its points' bounds.
---@class ms.Line: ms.Entity
---@field points number[][] Two or more `{ x, y }` in its own space. Reads as a copy.
---@field thickness number Default 1.

---A polygon, which may be concave. Its anchor does not move it, and its size is that of its points' bounds.
---@class ms.Polygon: ms.Entity
---@field points number[][] Three or more `{ x, y }` in its own space. Reads as a copy.

---Text measures itself into `width` and `height`. Once you set `width`, it stays, and lines wrap at it.
---@class ms.Text: ms.Entity
---@field text string|number UTF-8, with `\n` between lines. Reads as a string.
---@field font ms.Font Default `"sans"`.
---@field font_size number In pixels. Default 16.
---@field align ms.Align Of lines within the width. Default `"left"`.

---@alias ms.Font "sans"|"bold"|"mono"

---@alias ms.Align "left"|"center"|"right"

---A layer has its origin at the top left, and its `width` and `height` are what the window shows of it.
---@class ms.Layer: ms.Entity
---@field camera ms.Camera Read-only.

---A scene is the layer for the world, and holds another for what is fixed to the screen.
---@class ms.Scene: ms.Layer
---@field background ms.Color The scene's `color`, by another name. Default black.
---@field hud ms.Layer Read-only. It is drawn over the world, and is not among the scene's `children`.

---`x` and `y` are the point at the middle of the view. Modifiers and velocity drive it like any entity.
---@class ms.Camera: ms.Entity
---@field zoom number Its `scale`, by another name. 2 shows things twice as large.

-- # Classes

---A kind of entity, or a class made from one. Calling it with a table of properties makes an entity.
---@class ms.Class
local Class = {}

---Makes a class. Each key declares a field with its default, or gives a property a default. Set methods on
---the result; `init(self, properties)` and `update(self, dt)` are called if present.
---@param fields? table
---@return any
function Class:extend(fields) end

---@class ms.EntityClass: ms.Class
---@overload fun(properties?: ms.Entity|{}): ms.Entity

---@class ms.SpriteClass: ms.Class
---@overload fun(properties?: ms.Sprite|{}): ms.Sprite

---@class ms.RectClass: ms.Class
---@overload fun(properties?: ms.Rect|{}): ms.Rect

---@class ms.CircleClass: ms.Class
---@overload fun(properties?: ms.Circle|{}): ms.Circle

---@class ms.LineClass: ms.Class
---@overload fun(properties?: ms.Line|{}): ms.Line

---@class ms.PolygonClass: ms.Class
---@overload fun(properties?: ms.Polygon|{}): ms.Polygon

---@class ms.TextClass: ms.Class
---@overload fun(properties?: ms.Text|{}): ms.Text

---@class ms.SceneClass: ms.Class
---@overload fun(properties?: ms.Scene|{}): ms.Scene

-- # Modifiers

---An unchangeable description of a change over time. `run` plays it, on any number of entities.
---@class ms.Modifier

---What every modifier's table takes.
---@class ms.ModifierOptions
---@field delay? number Seconds to wait before it starts.
---@field on_start? fun(self: any) After the delay.
---@field on_finish? fun(self: any) Not called when it is cancelled.

---What every modifier with a duration takes.
---@class ms.LeafOptions: ms.ModifierOptions
---@field duration number In seconds. With 0 it lands at once.
---@field ease? ms.Ease|fun(t: number): number Default `"linear"`.

---@alias ms.Ease "linear"|"quad_in"|"quad_out"|"quad_in_out"|"cubic_in"|"cubic_out"|"cubic_in_out"|"quart_in"|"quart_out"|"quart_in_out"|"quint_in"|"quint_out"|"quint_in_out"|"strong_in"|"strong_out"|"strong_in_out"|"sine_in"|"sine_out"|"sine_in_out"|"circular_in"|"circular_out"|"circular_in_out"|"exponential_in"|"exponential_out"|"exponential_in_out"|"back_in"|"back_out"|"back_in_out"|"elastic_in"|"elastic_out"|"elastic_in_out"|"bounce_in"|"bounce_out"|"bounce_in_out"

---Drives numbers to values: any of the entity's, `scale`, `color`, or a class's fields.
---@param options ms.ToOptions
---@return ms.Modifier
function ms.to(options) end

---@class ms.ToOptions: ms.LeafOptions
---@field from? table<string, any> Values to start from. The others are read each time that it begins.
---@field [string] any

---Adds amounts to numbers bit by bit, so that two of them combine.
---@param options ms.ByOptions
---@return ms.Modifier
function ms.by(options) end

---@class ms.ByOptions: ms.LeafOptions
---@field [string] any

---Moves in arcs.
---@param options ms.JumpOptions
---@return ms.Modifier
function ms.jump(options) end

---@class ms.JumpOptions: ms.LeafOptions
---@field x? number Where to land. Default: where it starts.
---@field y? number Where to land. Default: where it starts.
---@field height number Of each arc.
---@field jumps? integer Default 1.
---@field from? { x: number?, y: number? } Default: where the entity is.

---Moves along straight legs, which share the time by their length. The ease starts afresh on each.
---@param options ms.PathOptions
---@return ms.Modifier
function ms.path(options) end

---@class ms.PathOptions: ms.LeafOptions
---@field points number[][] Two or more `{ x, y }`.
---@field on_waypoint? fun(self: any, index: integer) At each point, the first too.

---Moves along a Bezier curve.
---@param options ms.BezierOptions
---@return ms.Modifier
function ms.bezier(options) end

---@class ms.BezierOptions: ms.LeafOptions
---@field points number[][] Three or four `{ x, y }`.

---Moves along a smooth curve through points, with equal time between each two.
---@param options ms.SplineOptions
---@return ms.Modifier
function ms.spline(options) end

---@class ms.SplineOptions: ms.LeafOptions
---@field points number[][] Two or more `{ x, y }`.
---@field tension? number From 0, the default, to 1 for straight lines.

---Waits.
---@param seconds number
---@return ms.Modifier
function ms.delay(seconds) end

---Calls a function, and takes no time.
---@param fn fun(self: any)
---@return ms.Modifier
function ms.call(fn) end

---Plays modifiers one after another. Time that one leaves over goes to the next.
---@param steps ms.GroupOptions
---@return ms.Modifier
function ms.sequence(steps) end

---Plays modifiers together, until the last has ended. Where two drive one number, the later in the list wins.
---@param steps ms.GroupOptions
---@return ms.Modifier
function ms.parallel(steps) end

---A list of modifiers, with options.
---@class ms.GroupOptions: ms.ModifierOptions
---@field [integer] ms.Modifier

---Repeats a modifier, or several as a sequence.
---@param steps ms.LoopOptions
---@return ms.Modifier
function ms.loop(steps) end

---@class ms.LoopOptions: ms.GroupOptions
---@field count? integer How many times to play. Default: for ever.
---@field on_loop? fun(self: any, rounds: integer) After each round, the last too.

-- # Input

---`ms.input`. Each function takes a key's name, or `"mouse_left"`, `"mouse_right"` or `"mouse_middle"`.
---@class ms.Input
local Input = {}

---Whether it is held now.
---@param name ms.Key|ms.ButtonKey
---@return boolean
function Input.down(name) end

---Whether it went down in this tick, even if it has come up again.
---@param name ms.Key|ms.ButtonKey
---@return boolean
function Input.pressed(name) end

---Whether it came up in this tick.
---@param name ms.Key|ms.ButtonKey
---@return boolean
function Input.released(name) end

---Where the pointer is, in scene coordinates.
---@return number, number
function Input.pointer() end

---Goes to the game, then the scene, then its listening entities depth first, until one returns true.
---@class ms.KeyEvent
---@field key ms.Key The key.

---Goes to the game, then the topmost listening entity under the pointer, then up to the scene, until one
---returns true. A group without a size is wherever its descendants are.
---@class ms.PointerEvent
---@field x number In the coordinates of the listener's layer.
---@field y number In the coordinates of the listener's layer.
---@field button ms.Button? Absent in `pointer_move`.

---Keys are named by their place on a US keyboard, so WASD is a cluster on every layout.
---@alias ms.Key "a"|"b"|"c"|"d"|"e"|"f"|"g"|"h"|"i"|"j"|"k"|"l"|"m"|"n"|"o"|"p"|"q"|"r"|"s"|"t"|"u"|"v"|"w"|"x"|"y"|"z"|"0"|"1"|"2"|"3"|"4"|"5"|"6"|"7"|"8"|"9"|"left"|"right"|"up"|"down"|"space"|"enter"|"escape"|"tab"|"backspace"|"delete"|"insert"|"home"|"end"|"page_up"|"page_down"|"left_shift"|"right_shift"|"left_ctrl"|"right_ctrl"|"left_alt"|"right_alt"|"left_super"|"right_super"|"caps_lock"|"num_lock"|"scroll_lock"|"print_screen"|"pause"|"menu"|"minus"|"equal"|"left_bracket"|"right_bracket"|"backslash"|"semicolon"|"quote"|"backquote"|"comma"|"period"|"slash"|"f1"|"f2"|"f3"|"f4"|"f5"|"f6"|"f7"|"f8"|"f9"|"f10"|"f11"|"f12"|"numpad_0"|"numpad_1"|"numpad_2"|"numpad_3"|"numpad_4"|"numpad_5"|"numpad_6"|"numpad_7"|"numpad_8"|"numpad_9"|"numpad_add"|"numpad_subtract"|"numpad_multiply"|"numpad_divide"|"numpad_decimal"|"numpad_enter"

---@alias ms.Button "left"|"right"|"middle"

---@alias ms.ButtonKey "mouse_left"|"mouse_right"|"mouse_middle"

-- # Tests

---Groups tests under a name.
---@param name string
---@param fn fun()
function describe(name, fn) end

---Defines a test. It gets a fresh game, built but not yet ticked. `options` may be left out.
---@param name string
---@param options ms.TestOptions
---@param fn fun(t: ms.Test)
---@overload fun(name: string, fn: fun(t: ms.Test))
function it(name, options, fn) end

---Runs before each test of this `describe` or file.
---@param fn fun(t: ms.Test)
function before_each(fn) end

---Runs after each test of this `describe` or file, also after a failure.
---@param fn fun(t: ms.Test)
function after_each(fn) end

---Starts a check. One that is given no matcher fails the test.
---@param value any
---@return ms.Expectation
function expect(value) end

---Reads a file under `tests/`: as a table if it ends in `.json`, and otherwise as text.
---@param path string
---@return any
function fixture(path) end

---@class ms.TestOptions
---@field seed? integer For `math.random`. Default 0, or `--seed`.
---@field scene? string A module with a `scene` function, to build in place of main's.
---@field params? table Plain data for that function.
---@field timeout? number In real seconds. Default 30.

---The `t` that a test is given. Input is heard at the next step, and coordinates are the view's pixels.
---@class ms.Test
---@field scene ms.Scene The scene that is playing.
local Test = {}

---Runs ticks.
---@param ticks? integer Default 1.
---@param dt? number Default: the game's own.
function Test:step(ticks, dt) end

---Runs ticks until `condition` returns true, and returns how many that took.
---@param condition fun(): any
---@param limit? integer The test fails after this many. Default 3600.
---@return integer
function Test:step_until(condition, limit) end

---Holds a key down.
---@param key ms.Key
function Test:key_down(key) end

---Lets a key go.
---@param key ms.Key
function Test:key_up(key) end

---Presses and releases a key within one tick.
---@param key ms.Key
function Test:press(key) end

---Holds a button down.
---@param x number
---@param y number
---@param button? ms.Button Default `"left"`.
function Test:pointer_down(x, y, button) end

---Moves the pointer.
---@param x number
---@param y number
function Test:pointer_move(x, y) end

---Lets a button go.
---@param x number
---@param y number
---@param button? ms.Button Default `"left"`.
function Test:pointer_up(x, y, button) end

---Presses and releases a button within one tick.
---@param x number
---@param y number
---@param button? ms.Button Default `"left"`.
function Test:click(x, y, button) end

---Red, green, blue and alpha from 0 to 255, from the real renderer.
---@param x number
---@param y number
---@return integer, integer, integer, integer
function Test:pixel(x, y) end

---Saves the view as a PNG. A relative path starts where the command was run.
---@param path string
function Test:screenshot(path) end

---Matchers are called with a dot.
---@class ms.Expectation
---@field never ms.Expectation Turns the next matcher round.
---@field to_be fun(expected: any) The same value, by `==`.
---@field to_equal fun(expected: any) The same contents, at any depth.
---@field to_be_near fun(expected: number, tolerance?: number) The default tolerance is 1e-6.
---@field to_be_true fun() Exactly true.
---@field to_be_false fun() Exactly false.
---@field to_be_nil fun() Exactly nil.
---@field to_be_truthy fun() Anything but nil or false.
---@field to_be_falsy fun() Nil or false.
---@field to_be_greater_than fun(bound: number) Above the bound.
---@field to_be_less_than fun(bound: number) Below the bound.
---@field to_be_at_least fun(bound: number) The bound or above.
---@field to_be_at_most fun(bound: number) The bound or below.
---@field to_be_a fun(type: type) By `type(value)`.
---@field to_have_length fun(length: integer) Of a string or a list.
---@field to_contain fun(part: any) Plain text in a string, or an equal item in a table.
---@field to_match fun(pattern: string) A Lua pattern.
---@field to_fail fun(message?: string) The value is a function that raises an error, with that text in it.

return ms
