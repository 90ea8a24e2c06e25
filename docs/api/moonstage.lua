---@meta moonstage
-- The API as editors see it. docs/reference.md is made from this file by `make reference`, and a test
-- compares it with the running engine in both directions. A line that starts with `-- #` begins a section.

-- LuaJIT has no such library, so editors do not know the one that scripts get.
---@type table<string, any>
utf8 = {}

-- # The game

---What `scripts/main.lua` returns. Only `scene` is required; they are called in this order. Any module with
---`scene`, and perhaps `resources` and `populate`, is a scene for `ms.director`.
---@class ms.Game
---@field engine_options? fun(): ms.Options Settings, under the same names as in runtime.toml, which wins over them.
---@field resources? fun(load: ms.Load): table Asks for assets. What it returns is `res`.
---@field scene fun(res: any, params: any): ms.Scene Builds the scene, once every asset has loaded.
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
---@field orientation? ms.Orientation Which side of the window is the longer. Default `"any"`.
---@field icon? string An image in `assets/`.
---@field cursor? ms.Cursor Default `"default"`.
---@field max_fps? integer A cap on frames a second. Default 0, for none.
---@field multisampling? integer Samples a pixel, up to 16, to smooth the edges of shapes. Default 1, for none.
---@field dithering? boolean Breaks up the bands in faint gradients. Default false.
---@field pause_when_minimized? boolean Whether minimising suspends the game. Default true.
---@field dead_zone? number How far a stick moves before it counts. Default 0.2.
---@field sound? boolean False silences every bus but `"music"`. Default true.
---@field music? boolean False silences the bus `"music"`. Default true.
---@field tick_rate? number Ticks a second, from 1 to 1000. Default 60.
---@field id? string Names the folder of the game's saves and the player's mods. Default: the name of the game's folder. A pack needs one.
---@field api? integer The version of this API that the game was written for. Absent means 1.

---@alias ms.Scaling
---| "fit" # As large as fits, with black bars.
---| "fill" # Covers the window, and crops the rest.
---| "stretch" # Covers the window, out of proportion.
---| "expand" # As `fit`, but shows more of the scene in place of bars.
---| "integer" # As `fit`, by a whole factor of physical pixels.
---| "none" # One unit is one pixel of the desktop, and the window decides how much shows.

---@alias ms.Orientation "any"|"landscape"|"portrait"

---@alias ms.Cursor "default"|"hidden"|"pointer"|"text"|"crosshair"|"move"|"grab"|"grabbing"|"wait"|"not_allowed"

---@alias ms.Backend "auto"|"gl"|"vulkan"|"metal"|"dx12"

---The module that `require "moonstage"` returns. Each kind of entity is called with one table of properties.
---@class ms
---@field entity ms.EntityClass A group, which draws nothing itself.
---@field sprite ms.SpriteClass An image, or one frame of a sheet.
---@field rect ms.RectClass A rectangle.
---@field circle ms.CircleClass A circle or ellipse.
---@field line ms.LineClass A line through points.
---@field polygon ms.PolygonClass A polygon.
---@field mesh ms.MeshClass Triangles, with a colour and a place in an image at each corner.
---@field canvas ms.CanvasClass Draws its children off screen, and the result like a sprite.
---@field text ms.TextClass Text.
---@field tilemap ms.TilemapClass A map from Tiled.
---@field particles ms.ParticlesClass An emitter of particles.
---@field joint ms.JointClass Holds two bodies together.
---@field button ms.ButtonClass A button.
---@field toggle ms.ToggleClass A switch.
---@field slider ms.SliderClass A number to drag.
---@field text_field ms.TextFieldClass One line of text to edit.
---@field progress_bar ms.ProgressBarClass A bar that shows a number.
---@field row ms.RowClass Places its children from left to right.
---@field column ms.ColumnClass Places its children from top to bottom.
---@field list ms.ListClass A column that scrolls.
---@field stick ms.StickClass A pad's stick on the screen.
---@field touch_button ms.TouchButtonClass A key or a pad's button on the screen.
---@field scene ms.SceneClass The root that `scene` returns.
---@field layer ms.LayerClass A further layer, to add to a scene.
---@field director ms.Director The stack of scenes.
---@field load ms.Load Loads during play, for the scene whose code is running.
---@field window ms.Window The window.
---@field input ms.Input The state of keys, pointers and pads.
---@field audio ms.Audio Music, and the volumes of buses.
---@field time ms.Time The game's clock.
---@field save ms.Save Data that outlives the run.
---@field mod ms.Mods The installed mods.
---@field theme ms.Theme The look of all widgets. Set its fields.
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

---Shows a short message over the game. With no window it goes to stderr.
---@param text string|number
---@param seconds? number Default 3.
function ms.toast(text, seconds) end

---The width and height that an `ms.text` would take. With a `width`, it gives that of the widest line.
---@param text string|number
---@param options? ms.MeasureOptions
---@return number, number
function ms.measure_text(text, options) end

---Ends the run after this tick.
---@param code? integer The exit code, from 0 (the default) to 255.
function ms.quit(code) end

---`ms.time`. Only `scale` can be set.
---@class ms.Time
---@field tick integer Counts ticks from 1, and is 0 before the first.
---@field seconds number Game time at the end of this tick.
---@field dt number The length of this tick in game time.
---@field scale number Multiplies `dt` from the next tick, from 0 to 100. Input and transitions keep real time.

---`ms.window`. Changes reach the real window after the tick.
---@class ms.Window
---@field title string As the option.
---@field cursor ms.Cursor As the option.
---@field fullscreen boolean As the option.
---@field vsync boolean As the option.
---@field max_fps integer As the option.
---@field multisampling integer As the option.
---@field width integer Read-only. In physical pixels.
---@field height integer Read-only. In physical pixels.
---@field density number Read-only. Physical pixels to one of the desktop's.
---@field focused boolean Read-only.

-- # Scenes

---`ms.director`. Changes land at the end of the tick, in the order asked for.
---@class ms.Director
local Director = {}

---Builds a scene and puts it on top. The one below is hidden and frozen, unless the options say otherwise.
---@param module string
---@param params? any Passed to the module's `scene`.
---@param options? ms.ChangeOptions
function Director.push(module, params, options) end

---Builds a scene and puts it in place of the top one, which is disposed of.
---@param module string
---@param params? any Passed to the module's `scene`.
---@param options? ms.ChangeOptions
function Director.replace(module, params, options) end

---Disposes of the top scene. Popping the last is an error.
---@param result? any Passed to the `show` handlers of the scene below.
---@param options? ms.TransitionOptions
function Director.pop(result, options) end

---Loads a scene's resources while the game goes on; the next `push` or `replace` of that scene uses them.
---Given a function like `resources`, it loads for the scene that asks.
---@param what string|fun(load: ms.Load): any
---@param options? ms.PreloadOptions
---@return ms.Preload
function Director.preload(what, options) end

---The top scene.
---@return ms.Scene
function Director.scene() end

---The scenes' module names, from the bottom up.
---@return string[]
function Director.stack() end

---Whether a transition is showing.
---@return boolean
function Director.in_transition() end

---@class ms.TransitionOptions
---@field transition? ms.Transition Default: none.
---@field duration? number Default 0.4.
---@field ease? ms.Ease|fun(t: number): number Default `"linear"`.
---@field direction? ms.Direction The way that a slide moves. Default `"left"`, and for `pop` `"right"`.
---@field color? ms.Color What a fade goes through. Default black.

---@class ms.ChangeOptions: ms.TransitionOptions
---@field draw_below? boolean The scene below still shows. `replace` keeps the old scene's choice by default.
---@field update_below? boolean The scene below still runs, but gets no input.
---@field on_error? fun(message: string) Called, in place of an error, if the scene fails to load or build.

---@alias ms.Transition "fade"|"cross_fade"|"slide"

---@alias ms.Direction "left"|"right"|"up"|"down"

---@class ms.PreloadOptions
---@field on_progress? fun(progress: number) Whenever it rises.
---@field on_finish? fun(res: any) With what `resources` returned.
---@field on_error? fun(message: string) Without this, a failure is an error.
---@field on_cancel? fun() When `cancel` stops it before it is done.

---What `preload` returns. It ends with the scene that asked.
---@class ms.Preload
---@field progress number From 0 to 1.
---@field done boolean It has finished, failed or been cancelled.
---@field error string? Why it failed.
local Preload = {}

---Stops loading, and frees what was loaded for a scene that has not been built.
function Preload:cancel() end

-- # Assets

---What `resources` is given. Calls return at once and decode on workers. Paths start in `assets/`.
---@class ms.Load
local Load = {}

---Loads a PNG, JPEG, WebP, BMP, GIF, SVG or Aseprite file, or a picture of an atlas.
---@param path string
---@param options? ms.ImageOptions
---@return ms.Image
function Load.image(path, options) end

---Loads an image as a grid of equal frames, numbered from 1 along the rows. An atlas, an Aseprite file and an
---animated GIF, WebP or APNG have frames of their own, and need no options.
---@param path string
---@param options? ms.SheetOptions
---@return ms.Image
function Load.sheet(path, options) end

---Makes a clear image for a script to paint. The same name and options give the same image.
---@param name string
---@param options ms.BlankOptions
---@return ms.Image
function Load.blank(name, options) end

---Loads a TTF, an OTF, the first font of a TTC, or a BMFont file as text, XML or binary.
---@param path string Or the name of a built-in font.
---@param options? ms.FontOptions
---@return ms.LoadedFont
function Load.font(path, options) end

---Loads and checks a WGSL file that has `fn effect(pixel: Pixel) -> vec4f`.
---@param path string
---@param options? ms.EffectOptions
---@return ms.Effect
function Load.effect(path, options) end

---Loads a map from Tiled, as TMX or JSON, with its tilesets, templates and images.
---@param path string
---@param options? ms.MapOptions
---@return ms.Map
function Load.tilemap(path, options) end

---Loads a WAV, Ogg Vorbis, MP3 or FLAC file, or a MOD, XM, S3M or IT tracker module, of up to 10 minutes, and
---decodes it whole.
---@param path string
---@return ms.Sound
function Load.sound(path) end

---Loads a file of the same formats, to be decoded as it plays. A tracker module is rendered whole as it loads.
---@param path string
---@return ms.Sound
function Load.music(path) end

---Ends this scene's use of an asset. It is freed if no other scene uses it and no entity shows it.
---@param asset ms.Image|ms.LoadedFont|ms.Effect|ms.Map|ms.Sound
function Load.unload(asset) end

---@class ms.ImageOptions
---@field filter? ms.Filter Default `"linear"`; `"nearest"` keeps pixel art sharp.
---@field name? string In an atlas: a picture, or the numbered pictures that start with this.
---@field width? integer For an SVG: the pixels to draw it at. With one side, the other keeps the proportions.
---@field height? integer For an SVG.
---@field color_key? ms.Color Pixels of exactly this colour become transparent.
---@field colors? table<string, ms.Color> Up to 256 colours to replace, as in `{ ["#ff0000"] = "#3060ff" }`.
---@field wrap? ms.Wrap Default `"clamp"`, which stretches it over a sprite; `"repeat"` tiles it.
---@field borders? integer|integer[] For a nine-slice: pixels, or `{ left, top, right, bottom }`. Not with repeating or `mipmaps`.
---@field mipmaps? boolean Keeps smaller copies, for sprites and brushes that draw it small. Default false.

---Give a count or a size for each axis. An axis with neither has one frame.
---@class ms.SheetOptions: ms.ImageOptions
---@field columns? integer Frames across.
---@field rows? integer Frames down.
---@field frame_width? integer In pixels, in place of `columns`.
---@field frame_height? integer In pixels, in place of `rows`.

---@class ms.BlankOptions
---@field width integer In pixels, up to 8192.
---@field height integer In pixels, up to 8192.
---@field filter? ms.Filter Default `"linear"`.
---@field wrap? ms.Wrap Default `"clamp"`.
---@field borders? integer|integer[] As for `load.image`.

---@alias ms.Filter "linear"|"nearest"

---@alias ms.Wrap "clamp"|"repeat"

---An image or sheet. Using it, or reading its size, waits for it to load, again if it has been freed.
---@class ms.Image
---@field width integer Of one frame.
---@field height integer Of one frame.
---@field frames integer How many it has.
---@field loaded boolean Whether it is in memory now.
local Image = {}

---The names of its Aseprite tags, for `animate`.
---@return string[]
function Image:tags() end

---Red, green, blue and alpha from 0 to 1, of an image from `load.blank`. Outside the image all are 0.
---@param x number From 0.
---@param y number From 0.
---@return number, number, number, number
function Image:pixel(x, y) end

---Replaces a pixel of an image from `load.blank`. Outside the image it does nothing.
---@param x number From 0.
---@param y number From 0.
---@param red number|ms.Color From 0 to 1, or the whole colour.
---@param green? number
---@param blue? number
---@param alpha? number Default 1.
function Image:set_pixel(x, y, red, green, blue, alpha) end

---Replaces every pixel of an image from `load.blank`.
---@param color? ms.Color Default: clear.
function Image:clear(color) end

---A new brush that paints shapes on an image from `load.blank`. With the filter `"nearest"` their edges are hard.
---@return ms.Brush
function Image:brush() end

---@class ms.FontOptions
---@field size? number The `font_size` of text that sets none. Default 16, or a bitmap font's own.
---@field filter? ms.Filter `"nearest"` draws hard pixels at `font_size`, and magnifies them. Default `"linear"`.
---@field fallback? string|string[] Up to 8 files or built-in names, for the characters that it lacks. Not for a bitmap font.

---What `load.font` returns.
---@class ms.LoadedFont
---@field loaded boolean Whether it is in memory now.

---@class ms.EffectOptions
---@field margin? number How far outside the picture it may draw, from 0 (the default) to 1000.

---What `load.effect` returns.
---@class ms.Effect
---@field loaded boolean Whether it is in memory now.
local Effect = {}

---The names in its `struct Uniforms`, sorted.
---@return string[]
function Effect:uniforms() end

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
---@field clip boolean True cuts it and its children off at its box, or that around its points, for the pointer too.
---@field sort ms.Sort How its children are ordered. Default `"z"`.
---@field effect ms.Effect? A shader for it and its children. Each uniform is then a property `effect_NAME`, for `extend` too, and a vector's parts are `effect_NAME_x` and so on.
---@field hit_box ms.Shape? Its shape for overlaps, `contains` and the pointer, in place of what it draws. Reads as a copy.
---@field body ms.Body|ms.BodyOptions|ms.BodyType|any Set options or a type to give it a body, and nil to take that away. Reads as an `ms.Body`, or nil.
---@field pin ms.Pin? Keeps it at a place in its layer's view, or in its parent's box.
---@field margin number Between it and the edges that it is pinned to. Default 0.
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

---@alias ms.Blend "alpha"|"add"|"multiply"|"screen"|"replace"|"erase"

---@alias ms.Sort
---| "z" # By `z`, then in the order added.
---| "y" # By `z`, then by `y`, so that what is lower on the screen is in front.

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

---The first descendant with that name, depth first, or nil. A scene searches all its layers.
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

---Calls `fn` in every tick, for each member of this entity that overlaps a member of `other`. A group with no
---size, a layer and a tilemap stand for their descendants; any other entity is its own only member. One that its
---velocity carried right through another counts too.
---@param other ms.Entity It may be the same group.
---@param fn fun(member: any, other_member: any)
---@return ms.Handle
function Entity:on_overlap(other, fn) end

---Its members that cover a point in scene coordinates, in the tree's order.
---@param x number
---@param y number
---@return any[]
function Entity:find_at(x, y) end

---Its members that overlap a box in scene coordinates, in the tree's order.
---@param x number Of the left edge.
---@param y number Of the top edge.
---@param width number
---@param height number
---@return any[]
function Entity:find_in(x, y, width, height) end

---Its members that a line in scene coordinates meets, the nearest first.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@return ms.Crossing[]
function Entity:find_along(x, y, to_x, to_y) end

---Where a line enters an entity, and how far along the line that is.
---@alias ms.Crossing { entity: any, x: number, y: number, distance: number }

---Shows this tick's move at once, with no frames in between. Use it after a teleport, so that no particles are born on the way either.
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
---@param options? ms.TaskOptions
---@return ms.Handle
function Entity:task(fn, options) end

---Cancels its modifiers, animation, timers and tasks, or those of one kind. Handlers stay.
---@param kind? ms.RunKind
function Entity:cancel_all(kind) end

---@class ms.TaskOptions
---@field restart? boolean Start over when a function that the task waits inside is edited. Default false.

---@alias ms.RunKind "modifiers"|"animations"|"timers"|"tasks"

---@alias ms.Event
---| "update" # `(self, dt)`, before motion.
---| "late_update" # `(self, dt)`, after motion, physics and overlaps.
---| "draw" # `(self, brush)` with an `ms.Brush`, once a tick, after scene changes. With `ms.on` it is an error.
---| "destroy" # `(self)`. It is already dead, but its numbers can be read.
---| "key_down" # `(self, e)` with an `ms.KeyEvent`, once for each press.
---| "key_up" # `(self, e)` with an `ms.KeyEvent`.
---| "key_repeat" # `(self, e)` with an `ms.KeyEvent`, while a key is held.
---| "text_input" # `(self, e)` with an `ms.TextEvent`: text was typed or committed.
---| "text_edit" # `(self, e)` with an `ms.TextEvent`: an input method's text so far, or `""` when it ends.
---| "action_down" # `(self, e)` with an `ms.ActionEvent`.
---| "action_up" # `(self, e)` with an `ms.ActionEvent`.
---| "pad_down" # `(self, e)` with an `ms.PadButtonEvent`.
---| "pad_up" # `(self, e)` with an `ms.PadButtonEvent`.
---| "pad_connected" # `(self, e)` with an `ms.PadEvent`.
---| "pad_disconnected" # `(self, e)` with an `ms.PadEvent`, after its buttons have been released.
---| "pointer_down" # `(self, e)` with an `ms.PointerEvent`. The entity that hears it captures the pointer.
---| "pointer_move" # `(self, e)` with an `ms.PointerEvent`.
---| "pointer_up" # `(self, e)` with an `ms.ReleaseEvent`.
---| "pointer_enter" # `(self, e)` with an `ms.PointerEvent`. It is not passed up.
---| "pointer_leave" # `(self, e)` with an `ms.PointerEvent`. It is not passed up.
---| "wheel" # `(self, e)` with an `ms.WheelEvent`.
---| "tap" # `(self, e)` with an `ms.PointerEvent`: a press and release within 8 pixels.
---| "long_press" # `(self, e)` with an `ms.PointerEvent`, after half a second. No tap follows.
---| "drag_start" # `(self, e)` with an `ms.PointerEvent` for where the press was.
---| "drag" # `(self, e)` with an `ms.DragEvent`.
---| "drag_end" # `(self, e)` with an `ms.ReleaseEvent`.
---| "pinch" # `(self, e)` with an `ms.PinchEvent`.
---| "contact" # `(self, other, contact)` with an `ms.Contact`: its body has begun to touch another.
---| "contact_end" # `(self, other)`: they no longer touch. `other` may be destroyed.
---| "click" # `(self)`, of a button.
---| "change" # `(self, value)`: the player changed a toggle, a slider or a text field.
---| "submit" # `(self, value)`: Enter was pressed in a text field.
---| "focused" # `(self)`: the player moved the focus to this widget.
---| "widget" # `(widget, event)`, for `ms.on` only: any widget's `click`, `change`, `submit` or `focused`.
---| "show" # `(scene, result)`, whenever it becomes the top scene. `result` is that of `pop`.
---| "resize" # `(scene, width, height)`, after `show` and whenever the window changes size.
---| "hide" # `(scene)`, whenever it stops being the top scene, and when the run ends.
---| "dispose" # `(scene)`, once, when it has left the stack and the picture.
---| "focus" # `(self)`.
---| "blur" # `(self)`, after all that was held has been released.
---| "pause" # `(self)`. The game is suspended, and there are no ticks until `resume`.
---| "resume" # `(self)`.
---| "quit" # `(self, e)` with an `ms.QuitEvent`, before the run ends.
---| "scene_built" # `(scene, name)`, for `ms.on` only: a scene is built and populated. `name` is its module's.
---| "mods_changed" # `(self)`, after a mod was switched, configured, added or removed, or has failed.
---| "save_error" # `(self, e)` with an `ms.SaveErrorEvent`: a save could not be written.

---What `run`, `animate`, `on`, `on_overlap`, `after`, `every` and `task` return.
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
---@field flip_x boolean Mirrors the picture within its box. Children stay as they are.
---@field flip_y boolean Mirrors it from top to bottom.
---@field scroll_x number For an image that repeats: the pixel of it that is at the left edge.
---@field scroll_y number The pixel that is at the top edge.
local Sprite = {}

---Plays frames of its sheet, in place of the animation before. By default all, for ever, at the file's own
---pace or else 10 a second.
---@param options? ms.AnimateOptions
---@return ms.Handle
function Sprite:animate(options) end

---@class ms.AnimateOptions: ms.ModifierOptions
---@field tag? string An Aseprite tag, in place of `frames`.
---@field frames? integer[] The frames to show, in any order.
---@field first? integer With `last`, in place of `frames`. Default 1.
---@field last? integer Default: the sheet's last. Below `first`, it plays backwards.
---@field fps? number Frames a second, in place of the file's own durations.
---@field durations? number[] Seconds for each frame, in place of `fps`.
---@field count? integer How many times to play, or `math.huge`. It then stays on the last frame. Default: a tag's own count, or for ever.
---@field on_frame? fun(self: any, frame: integer) As each frame is shown.
---@field on_loop? fun(self: any, rounds: integer) Each time that it starts over.

---A rectangle of `width` by `height`.
---@class ms.Rect: ms.Entity
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number Of the outline. Default 1.
---@field corner_radius number Rounds its corners. Default 0.

---A circle, or with unequal `width` and `height` an ellipse.
---@class ms.Circle: ms.Entity
---@field radius number Sets `width` and `height` to twice this.
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number Of the outline. Default 1.

---A line. Its anchor does not move it, and its size is that of its points' bounds.
---@class ms.Line: ms.Entity
---@field points number[][] Two or more `{ x, y }` in its own space. Reads as a copy.
---@field thickness number Default 1.
---@field corner_radius number Rounds its corners. Default 0.
---@field closed boolean Joins the last point to the first. Default false.
---@field cap ms.Cap The shape of its ends. Default `"butt"`.
---@field join ms.Join Its shape at a corner. Default `"miter"`.

---A polygon, which may be concave. Its anchor does not move it, and its size is that of its points' bounds.
---@class ms.Polygon: ms.Entity
---@field points number[][] From 3 to 1000 `{ x, y }` in its own space. Reads as a copy.
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number Of the outline. Default 1.
---@field corner_radius number Rounds its corners. Default 0.
---@field join ms.Join The shape of the outline at a corner. Default `"miter"`.

---@alias ms.Cap "butt"|"round"|"square"

---@alias ms.Join "miter"|"round"|"bevel"

---Text measures itself into `width` and `height`. Once you set `width`, it stays, and lines wrap at it.
---@class ms.Text: ms.Entity
---@field text string|number UTF-8, with `\n` between lines. Reads as a string.
---@field spans (string|number|ms.Span)[] The text as pieces, each perhaps with a colour. Setting `text` drops them. Reads as a copy.
---@field font ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size number In pixels. Default: the font's `size`, or 16.
---@field line_height number? In multiples of `font_size`. Default 1.25, or a bitmap font's own.
---@field letter_spacing number Pixels added after each letter. Default 0.
---@field outline number The width of a line around the letters, up to 100. Default 0.
---@field outline_color ms.Color Default black.
---@field shadow_x number The shadow's offset. There is none while both are 0.
---@field shadow_y number Default 0.
---@field shadow_color ms.Color Default `"#00000099"`.
---@field reveal number? How many characters show. Nil, the default, shows all and reads as `length`.
---@field length integer Read-only. Its characters, as a reader would count them.
---@field align ms.Align Of lines within the width. Default `"left"`.

---A piece of text: `{ "gold", color = "yellow" }`.
---@class ms.Span
---@field [1] string|number
---@field color? ms.Color In place of the entity's.

---As the properties of `ms.Text`.
---@class ms.MeasureOptions
---@field font? ms.Font|ms.LoadedFont
---@field font_size? number
---@field line_height? number
---@field letter_spacing? number
---@field width? number Lines wrap at it.

---@alias ms.Font "sans"|"bold"|"mono"

---`"start"` is left, or right for a paragraph that is written from the right.
---@alias ms.Align "left"|"center"|"right"|"justify"|"start"

---What scenes and layers share. The origin is at the top left, and `width` and `height` are the view's.
---Setting a field to nil gives it its default.
---@class ms.LayerBase: ms.Entity
---@field camera ms.Camera Read-only.
---@field background ms.Color Behind its entities. Default: black for the lowest scene drawn, and otherwise none.
---@field viewport number[]? `{ x, y, width, height }` as fractions: the part of the picture that it has.
---@field scaling ms.Scaling? With this or a view size, it is placed in the window by itself, and not in the game's view.
---@field view_width number? Default: the game's, times the viewport's.
---@field view_height number? Default: the game's, times the viewport's.
---@field repeat_x number Draws its entities again every so many pixels. Default 0, for once.
---@field repeat_y number Default 0.

---A scene is the layer for the world, and holds its other layers. They are not among its `children`.
---@class ms.Scene: ms.LayerBase
---@field hud ms.Layer Read-only. A layer that is fixed to the screen, with a `z` of 1000.
---@field gravity_x number For its bodies, in pixels a second, per second. Default 0.
---@field gravity_y number Default 980.
---@field show_shapes boolean Draws the outlines of its bodies, joints and hit boxes. Default false.
local Scene = {}

---The first body on a line, or nil.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.CastOptions
---@return ms.Hit?
function Scene:cast_ray(x, y, to_x, to_y, options) end

---The first body that a shape would meet if it moved along a line, or nil.
---@param shape ms.Shape With its size or points.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.CastOptions
---@return ms.Hit?
function Scene:cast_shape(shape, x, y, to_x, to_y, options) end

---The entities whose bodies cover a point, the oldest first.
---@param x number
---@param y number
---@param options? ms.CastOptions
---@return any[]
function Scene:bodies_at(x, y, options) end

---A layer that is added to a scene. Layers draw by `z`, then as added; the scene's own is 0.
---@class ms.Layer: ms.LayerBase
---@field parallax number Sets `parallax_x` and `parallax_y`, and reads `parallax_x`.
---@field parallax_x number Its share of the scene camera's movement. Default 0, fixed to the screen; 1 moves with the world.
---@field parallax_y number Default 0.
---@field source ms.LayerBase? The scene or another of its layers, which it shows too: a split screen or a minimap.

---`x` and `y` are the point at the middle of the view. Modifiers and velocity drive it like any entity.
---@class ms.Camera: ms.Entity
---@field zoom number Its `scale`, by another name. 2 shows things twice as large.
---@field bounds number[]? `{ x, y, width, height }`, which the view stays inside, or is centred on if it is larger.
---@field smoothing number For `follow` and `aim`: the seconds in which it covers 63% of the way. Default 0.
---@field max_speed_x number? For `follow` and `aim`, in pixels a second.
---@field max_speed_y number? For `follow` and `aim`, in pixels a second.
---@field max_zoom_speed number? For `aim`, in zoom a second.
---@field dead_zone_width number The box around the middle in which what it follows may move freely.
---@field dead_zone_height number Default 0.
---@field offset_x number Added to the place of what it follows.
---@field offset_y number Added to the place of what it follows.
local Camera = {}

---Keeps the middle of an entity in the middle of the view, until that is destroyed or nil is given.
---@param target ms.Entity?
---@param options? ms.FollowOptions
function Camera:follow(target, options) end

---Sets the camera's properties of the same names.
---@class ms.FollowOptions
---@field smoothing? number
---@field max_speed_x? number
---@field max_speed_y? number
---@field dead_zone_width? number
---@field dead_zone_height? number
---@field offset_x? number
---@field offset_y? number

---Heads for a place or a zoom, as its smoothing and speeds allow. A place ends following.
---@param goal ms.AimOptions
function Camera:aim(goal) end

---@class ms.AimOptions
---@field x? number
---@field y? number
---@field zoom? number

---Shakes the picture, dying away. It changes neither `x` and `y` nor where the pointer is.
---@param amount number In pixels.
---@param seconds? number Default 0.3.
function Camera:shake(amount, seconds) end

---The x, y, width and height of what shows, leaving rotation aside.
---@return number, number, number, number
function Camera:visible_area() end

---From the window's physical pixels to its layer's coordinates.
---@param x number
---@param y number
---@return number, number
function Camera:window_to_scene(x, y) end

---From its layer's coordinates to the window's physical pixels.
---@param x number
---@param y number
---@return number, number
function Camera:scene_to_window(x, y) end

---From the view, which has the layer's size and no camera, to its layer's coordinates.
---@param x number
---@param y number
---@return number, number
function Camera:view_to_scene(x, y) end

---From its layer's coordinates to the view: where to put a marker in the `hud`.
---@param x number
---@param y number
---@return number, number
function Camera:scene_to_view(x, y) end

-- # Drawing

---What a `draw` handler is given, and what `image:brush()` returns. A handler's starts each call with the
---defaults, draws in the entity's own space, and works only during that call.
---@class ms.Brush
---@field color ms.Color Default white.
---@field filled boolean False draws outlines. Default true.
---@field thickness number Of lines and outlines. Default 1.
---@field erases boolean Only on an image: shapes take paint away. Default false.
---@field font ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size number? Default: the font's `size`, or 16.
local Brush = {}

---Draws a rectangle from its top left corner.
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius? number Of its corners. Default 0.
function Brush:rect(x, y, width, height, radius) end

---Draws a circle about a point.
---@param x number
---@param y number
---@param radius number
function Brush:circle(x, y, radius) end

---Draws an ellipse about a point.
---@param x number
---@param y number
---@param radius_x number
---@param radius_y number
function Brush:ellipse(x, y, radius_x, radius_y) end

---Draws a line through 2 to 10,000 points.
---@param points number[][]|number A list of `{ x, y }`, or the first of their coordinates.
---@param ... number The other coordinates.
function Brush:line(points, ...) end

---Draws a polygon of 3 to 1000 points.
---@param points number[][]|number A list of `{ x, y }`, or the first of their coordinates.
---@param ... number The other coordinates.
function Brush:polygon(points, ...) end

---Draws an image from its top left corner, tinted by `color`. Only in a `draw` handler.
---@param image ms.Image
---@param x number
---@param y number
---@param width? number Default: the image's.
---@param height? number Default: the image's.
---@param frame? integer Default 1.
function Brush:image(image, x, y, width, height, frame) end

---Draws text from its top left corner. Only in a `draw` handler.
---@param text string|number
---@param x number
---@param y number
function Brush:text(text, x, y) end

---Triangles in its own space. Its `color` multiplies those of the vertices. The pointer and collisions go by
---the triangles.
---@class ms.Mesh: ms.Entity
---@field vertices ms.Vertex[] Up to 65,536. Reads as a copy.
---@field triangles integer[]? Three vertices' numbers for each, from 1. Default: each three vertices in turn. Reads as a copy.
---@field image ms.Image? Without one it is only coloured.
---@field frame integer From 1.
local Mesh = {}

---Moves one vertex. Many moves in a tick reach the picture together.
---@param index integer From 1.
---@param x number
---@param y number
function Mesh:move_vertex(index, x, y) end

---`{ x, y, u, v }`. `u` and `v` run from 0 to 1 over the image's frame, and default to 0.
---@class ms.Vertex
---@field [integer] number
---@field color? ms.Color Default white.

---Draws its children on a picture of `width` by `height`, and that like a sprite: its `color`, `alpha`, `blend`
---and `effect` act on the whole.
---@class ms.Canvas: ms.Entity
---@field background ms.Color What the picture starts each frame with. Default: clear.
---@field resolution number? Texels to one of its units, from 0.001 to 16. Default: the window's pixels to a unit of the view.
---@field filter ms.Filter How the picture is scaled. Default `"linear"`.
---@field trail number Seconds for which what it held lingers, fading. From 0, the default, to 5.

-- # Physics

---A shape in an entity's own space. What it leaves out follows the entity.
---@class ms.Shape
---@field shape? ms.ShapeKind Default: a polygon with `points`, a circle with `radius`, a box with a side, or else what the entity is.
---@field x? number An offset, from the middle of the entity's box, or for points from where they are.
---@field y? number Default 0.
---@field width? number
---@field height? number
---@field radius? number Gives a `width` and `height` of twice this.
---@field points? number[][] From 3 to 256 `{ x, y }` for a polygon, and from 2 to 10,000 for a chain.

---@alias ms.ShapeKind
---| "box" # A rectangle.
---| "circle" # As wide as the shorter side.
---| "capsule" # A box whose shorter sides are half circles.
---| "polygon" # It may be concave, but may not cross itself.
---| "chain" # A line through points, with no inside.

---@alias ms.BodyType
---| "dynamic" # Gravity, contacts and joints move it.
---| "kinematic" # It follows its entity, and pushes what is in the way.
---| "fixed" # It stays where it is put.
---| "character" # An upright box that goes by its velocity and gravity, as far as the level lets it.

---What `body` is set to.
---@class ms.BodyOptions: ms.Shape
---@field shapes? ms.Shape[] Up to 64, in place of one shape.
---@field tiles? string|string[] For a tilemap: the layers that are solid. The type is then `"fixed"` by default.
---@field type? ms.BodyType Default `"dynamic"`.
---@field density? number Default 1, at which a square of 32 pixels has a mass of 1.
---@field mass? number In place of `density`.
---@field friction? number From 0 to 100. Default 0.5.
---@field bounce? number From 0, the default, to 1.
---@field sensor? boolean It reports contacts, and stops nothing. Default false.
---@field one_way? boolean It is solid only from above. Default false.
---@field layer? string Any name; a game may use 32. Default `"default"`.
---@field mask? string|string[] The layers that it meets. Default: all.
---@field gravity_scale? number Default 1.
---@field damping? number Slows its movement. Default 0.
---@field angular_damping? number Slows its turning. Default 0.
---@field fixed_rotation? boolean Contacts and impulses do not turn it. Default false.
---@field bullet? boolean Checks its whole path in each tick, for what is small and fast. Default false.
---@field max_slope? number The steepest floor of a character, from 0 to 80 degrees. Default 50.
---@field step_height? number The highest step that a character walks up. Default 4.

---What `body` reads as. Its place and velocities are its entity's. Setting a field to nil gives it its default.
---@class ms.Body
---@field type ms.BodyType? As the option.
---@field density number? As the option.
---@field mass number? As the option. Reads as the mass that it has.
---@field friction number? As the option.
---@field bounce number? As the option.
---@field sensor boolean? As the option.
---@field one_way boolean? As the option.
---@field layer string? As the option.
---@field mask string|string[]|nil As the option. Reads as a new list.
---@field gravity_scale number? As the option.
---@field damping number? As the option.
---@field angular_damping number? As the option.
---@field fixed_rotation boolean? As the option.
---@field bullet boolean? As the option.
---@field max_slope number? As the option.
---@field step_height number? As the option.
---@field on_floor boolean? Read-only. Whether a character stood on something after the last step.
---@field floor ms.Entity? Read-only. What it stood on.
---@field wall integer? Read-only. -1 if a wall stopped it on its left, and 1 on its right.
---@field on_ceiling boolean? Read-only. Whether something stopped it from above.
local Body = {}

---Changes its velocity at once, by the impulse divided by its mass.
---@param x number
---@param y number
---@param at_x? number Where it acts, in scene coordinates. Default: the centre of mass.
---@param at_y? number
function Body:apply_impulse(x, y, at_x, at_y) end

---Pushes for the length of this tick. Call it in every tick that the force lasts.
---@param x number
---@param y number
---@param at_x? number Where it acts, in scene coordinates. Default: the centre of mass.
---@param at_y? number
function Body:apply_force(x, y, at_x, at_y) end

---Turns it clockwise for the length of this tick.
---@param torque number A force times a distance in pixels.
function Body:apply_torque(torque) end

---Lets a character fall through the one-way surface that it stands on.
function Body:drop_through() end

---@class ms.CastOptions
---@field mask? string|string[] The layers that count. Default: all.
---@field ignore? ms.Entity One whose body does not count.
---@field sensors? boolean Whether sensors count. Default false.

---Where a cast met a body, in scene coordinates. The normal points out of that body.
---@alias ms.Hit { entity: any, x: number, y: number, normal_x: number, normal_y: number, distance: number }

---The normal points from the other body to the listener. With a sensor, it and the impulse are 0.
---@alias ms.Contact { x: number, y: number, normal_x: number, normal_y: number, impulse: number }

---A joint acts while it is in the scene, and is destroyed with either body. Its `x` and `y` are where it holds
---them, and a prismatic joint slides along its `rotation`.
---@class ms.Joint: ms.Entity
---@field type ms.JointType Default `"revolute"`.
---@field a ms.Entity An entity with a body. Required.
---@field b ms.Entity? Another. Without it, `a` is held to the scene, and moving the joint moves that end.
---@field a_x number For a distance, rope or spring: where it ends, in the own space of `a`. Default 0.
---@field a_y number Default 0.
---@field b_x number The same for `b`.
---@field b_y number Default 0.
---@field length number? Of a distance, rope or spring. Default: how far apart its ends are at first.
---@field lower number? A limit: degrees from -180 to 180 for a revolute joint, and pixels for a prismatic one.
---@field upper number? The other limit.
---@field motor_speed number? Degrees or pixels a second, of `a` against `b`. Nil, the default, is no motor.
---@field motor_force number? The most force or torque of a motor, a spring, or a distance or mouse joint. Default: no limit.
---@field frequency number Of a spring or mouse joint, in swings a second. Default 4.
---@field damping number Of the same: 0 swings for ever, and 1 does not overshoot. Default 0.5.
---@field collide boolean Whether its two bodies still collide with each other. Default false.

---@alias ms.JointType
---| "revolute" # A hinge.
---| "prismatic" # A slide along one axis.
---| "weld" # No movement at all.
---| "distance" # A rod.
---| "rope" # At most so long.
---| "spring" # Pulls and pushes towards its length.
---| "mouse" # Pulls a point of `a` towards the joint.

-- # Widgets

---What every widget has. Each side follows its content until a script sets it.
---@class ms.Widget: ms.Entity
---@field enabled boolean False dims it and the widgets in it, and they ignore the player. Default true.
---@field focusable boolean False keeps the focus from it and the widgets in it. Default true.
---@field focused boolean Whether keys and pads work it. One widget of a scene has the focus, or none.
---@field theme ms.Theme? What differs from `ms.theme`, for it and the widgets in it. Reads as a copy.

---@class ms.Theme
---@field font? ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size? number Default 18.
---@field text? ms.Color Labels and knobs.
---@field muted? ms.Color Placeholders, scroll bars and the knob of a toggle that is off.
---@field panel? ms.Color Behind a container with `panel`, and a stick.
---@field surface? ms.Color A control at rest.
---@field hover? ms.Color A control under the pointer, or with the focus.
---@field pressed? ms.Color A control that is held.
---@field track? ms.Color The empty part of a slider, bar or toggle, and a text field.
---@field accent? ms.Color The full part, and the caret.
---@field focus? ms.Color The ring that shows the focus.
---@field radius? number Of corners. Default 8.
---@field padding? number Around a label. Default 12.
---@field gap? number Between a container's children. Default 10.

---A button.
---@class ms.Button: ms.Widget
---@field text string|number Its label.
---@field on_click fun(self: any)? As the event `click`.

---A switch.
---@class ms.Toggle: ms.Widget
---@field text string|number Its label.
---@field value boolean Default false.
---@field on_change fun(self: any, value: boolean)? As the event `change`.

---A bar that shows a number.
---@class ms.ProgressBar: ms.Widget
---@field text string|number Its label.
---@field value number Reads as within `min` and `max`. Default: `min`.
---@field min number Default 0.
---@field max number Default 1.

---A number that the player sets.
---@class ms.Slider: ms.ProgressBar
---@field step number? The player's values are whole steps from `min`. Without it, a key moves a twentieth of the way.
---@field on_change fun(self: any, value: number)? As the event `change`.

---One line of text to edit.
---@class ms.TextField: ms.Widget
---@field value string Default `""`.
---@field placeholder string Shown while it is empty.
---@field max_length number The characters that the player may type, up to 1000. Default 200.
---@field on_change fun(self: any, value: string)? As the event `change`.
---@field on_submit fun(self: any, value: string)? As the event `submit`.

---What rows, columns and lists share. The list part of the table that makes one becomes its children.
---@class ms.Container: ms.Widget
---@field gap number? Between its children. Default: the theme's.
---@field padding number? Around them. Default 0, or with `panel` one and a half times the theme's.
---@field align ms.CrossAlign Across its direction. Default: `"center"` in a row, and otherwise `"stretch"`.
---@field panel boolean Draws a background. Default false.

---`"stretch"` sizes the widgets whose side no script has set, and centres the rest.
---@alias ms.CrossAlign "start"|"center"|"end"|"stretch"

---Places its children from left to right.
---@class ms.Row: ms.Container

---Places its children from top to bottom.
---@class ms.Column: ms.Container

---A column that scrolls with the wheel, a drag and the focus.
---@class ms.List: ms.Container
---@field scroll number Pixels from the top.

---Acts as a pad's stick while a finger or the mouse holds it.
---@class ms.Stick: ms.Widget
---@field side ms.Side Which stick. Default `"left"`.
---@field tilt_x number Read-only. From -1 to 1.
---@field tilt_y number Read-only. From -1 to 1.

---@alias ms.Side "left"|"right"

---Holds a key or a button while a finger or the mouse holds it.
---@class ms.TouchButton: ms.Widget
---@field text string|number Its label.
---@field control ms.Control Default `"pad_south"`.

---@alias ms.Pin "top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right"

-- # Maps

---@class ms.MapOptions
---@field filter? ms.Filter Default `"linear"`.

---What `load.tilemap` returns: the file as it was saved. The tables that it gives are copies.
---@class ms.Map
---@field width integer In pixels.
---@field height integer In pixels.
---@field columns integer Cells across.
---@field rows integer Cells down.
---@field tile_width integer Of a cell.
---@field tile_height integer Of a cell.
---@field type string Its class in Tiled.
---@field background string? As `"#rrggbbaa"`. It is not drawn.
---@field properties table<string, any> The map's custom properties.
---@field loaded boolean Whether it is in memory now.
local Map = {}

---Its layers from the bottom up, each group before its members.
---@return ms.MapLayer[]
function Map:layers() end

---The objects of one layer, or of all.
---@param layer? string
---@return ms.MapObject[]
function Map:objects(layer) end

---A tile's class and custom properties.
---@param id integer As `get_tile` gives it.
---@return { type: string, properties: table<string, any> }
function Map:tile(id) end

---`kind` is `"tiles"`, `"objects"`, `"image"` or `"group"`, and `type` is its class in Tiled. `path` has its groups' names too, as in `"/cave/ground"`, and tells apart layers of one name.
---@alias ms.MapLayer { name: string, path: string, kind: string, type: string, visible: boolean, properties: table<string, any> }

---`type` is its class in Tiled. `x` and `y` are where its anchor is, in the map's pixels.
---@alias ms.MapObject { id: integer, name: string, type: string, layer: string, shape: string, x: number, y: number, width: number, height: number, anchor_x: number, anchor_y: number, rotation: number, flip_x: boolean, flip_y: boolean, alpha: number, visible: boolean, points: number[][]?, text: string?, tile: integer?, properties: table<string, any> }

---Draws a map, and takes its size. Its anchor is 0.5, as any entity's. Columns and rows count from 0.
---@class ms.Tilemap: ms.Entity
---@field map ms.Map? Setting another forgets the changed cells.
---@field layer string? Draws only this layer or group. Default: all.
local Tilemap = {}

---A cell's tile, or 0 for none, and whether it is flipped in x, in y and diagonally.
---@param layer string
---@param column integer
---@param row integer
---@return integer, boolean, boolean, boolean
function Tilemap:get_tile(layer, column, row) end

---Changes a cell, for this entity only.
---@param layer string
---@param column integer
---@param row integer
---@param id integer 0 empties it.
---@param flips? ms.TileFlips
function Tilemap:set_tile(layer, column, row, id, flips) end

---@class ms.TileFlips
---@field flip_x? boolean
---@field flip_y? boolean
---@field flip_diagonal? boolean

---The column and row at a point in scene coordinates.
---@param x number
---@param y number
---@return integer, integer
function Tilemap:to_cell(x, y) end

---The middle of a cell, in scene coordinates.
---@param column integer
---@param row integer
---@return number, number
function Tilemap:from_cell(column, row) end

---Makes a child for each object whose `type` has a maker, and returns them. The map stops drawing those objects.
---@param makers table<string, any> By type: a class, or a function of the object, whose `x` and `y` are then its middle in the tilemap's space.
---@param layer? string Default: every object layer.
---@return any[]
function Tilemap:spawn(makers, layer) end

-- # Particles

---An emitter. A range is one number, or `{ least, most }`. `width` and `height` are a particle's.
---@class ms.Particles: ms.Entity
---@field image ms.Image? A sheet plays once over a life. Default: a dot of 8 pixels.
---@field count integer Read-only. How many are alive.
---@field emitting boolean False stops the steady flow, but not bursts. Default true.
---@field rate number Particles a second. Default 50.
---@field limit number The most that are alive at once. Default 10,000.
---@field shape ms.EmitterShape Where they are born. Default `"point"`.
---@field area_width number Of the shape. Default 0.
---@field area_height number Of the shape. Default 0.
---@field lifetime number|number[] A range, in seconds. Default 1.
---@field speed number|number[] A range, in pixels a second. Default 100.
---@field direction number Degrees clockwise from the right. Default -90, which is up.
---@field spread number The whole angle around `direction`. Default 360.
---@field gravity_x number Pixels a second, per second.
---@field gravity_y number Pixels a second, per second.
---@field radial_acceleration number Away from where the emitter was at the birth.
---@field drag number Slows them: at 1, by about 63% in a second. Default 0.
---@field start_rotation number|number[] A range, in degrees. Default 0.
---@field spin number|number[] A range, in degrees a second. Default 0.
---@field sizes number|number[] Up to 32 scales, spread evenly over a life. Default 1.
---@field size_variation number From 0 to 1: each is smaller by up to this share. Default 0.
---@field colors string|ms.Color[] Up to 32, spread evenly over a life. Default: white, fading out.
---@field attached boolean They move with the emitter. By default they are left behind.
local Particles = {}

---Emits some at once, when particles next move.
---@param count integer
function Particles:burst(count) end

---Removes all of its particles.
function Particles:clear() end

---@alias ms.EmitterShape "point"|"circle"|"ring"|"box"

-- # Sound

---What `load.sound` and `load.music` return.
---@class ms.Sound
---@field duration number In seconds.
---@field loaded boolean Whether it is in memory now.
local Sound = {}

---Starts a voice. One that loops ends with its scene.
---@param options? ms.PlayOptions
---@return ms.Voice
function Sound:play(options) end

---@class ms.PlayOptions
---@field volume? number From 0 to 1, the default.
---@field pitch? number The speed, from 0.05 to 8. Default 1.
---@field pan? number From -1 for left to 1 for right. Default 0.
---@field loop? boolean Default false, and true for `play_music`.
---@field bus? string Any name. Default `"sound"`, and `"music"` for music.
---@field fade? number Seconds to fade in over. Default 0.
---@field on_finish? fun() When it has played to its end. Not called when it is stopped.

---One playing of a sound.
---@class ms.Voice
---@field volume number From 0 to 1.
---@field pitch number From 0.05 to 8.
---@field pan number From -1 to 1.
---@field position number Read-only. Seconds into the sound, counted in ticks.
---@field paused boolean Read-only.
---@field done boolean Read-only. It has finished or was stopped.
local Voice = {}

---Ends it, without `on_finish`.
---@param fade? number Seconds to fade out over. Default 0.
function Voice:stop(fade) end

---Holds it until `resume`.
function Voice:pause() end

---Lets it go on.
function Voice:resume() end

---`ms.audio`. Call these with a dot.
---@class ms.Audio
local Audio = {}

---Plays music in place of the music before, which fades out over `fade`. It loops and outlives scenes. Music that
---is already playing goes on, with the new volume, pitch and pan.
---@param music ms.Sound
---@param options? ms.PlayOptions
---@return ms.Voice
function Audio.play_music(music, options) end

---Ends what `play_music` started.
---@param fade? number Seconds to fade out over. Default 0.
function Audio.stop_music(fade) end

---Sets a bus's volume. `"master"` multiplies all the others.
---@param bus string
---@param volume number From 0 to 1.
function Audio.set_volume(bus, volume) end

---A bus's volume, which is 1 until it is set.
---@param bus string
---@return number
function Audio.volume(bus) end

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

---@class ms.MeshClass: ms.Class
---@overload fun(properties?: ms.Mesh|{}): ms.Mesh

---@class ms.CanvasClass: ms.Class
---@overload fun(properties?: ms.Canvas|{}): ms.Canvas

---@class ms.TextClass: ms.Class
---@overload fun(properties?: ms.Text|{}): ms.Text

---@class ms.TilemapClass: ms.Class
---@overload fun(properties?: ms.Tilemap|{}): ms.Tilemap

---@class ms.ParticlesClass: ms.Class
---@overload fun(properties?: ms.Particles|{}): ms.Particles

---@class ms.JointClass: ms.Class
---@overload fun(properties?: ms.Joint|{}): ms.Joint

---@class ms.ButtonClass: ms.Class
---@overload fun(properties?: ms.Button|{}): ms.Button

---@class ms.ToggleClass: ms.Class
---@overload fun(properties?: ms.Toggle|{}): ms.Toggle

---@class ms.SliderClass: ms.Class
---@overload fun(properties?: ms.Slider|{}): ms.Slider

---@class ms.TextFieldClass: ms.Class
---@overload fun(properties?: ms.TextField|{}): ms.TextField

---@class ms.ProgressBarClass: ms.Class
---@overload fun(properties?: ms.ProgressBar|{}): ms.ProgressBar

---@class ms.RowClass: ms.Class
---@overload fun(properties?: ms.Row|{}): ms.Row

---@class ms.ColumnClass: ms.Class
---@overload fun(properties?: ms.Column|{}): ms.Column

---@class ms.ListClass: ms.Class
---@overload fun(properties?: ms.List|{}): ms.List

---@class ms.StickClass: ms.Class
---@overload fun(properties?: ms.Stick|{}): ms.Stick

---@class ms.TouchButtonClass: ms.Class
---@overload fun(properties?: ms.TouchButton|{}): ms.TouchButton

---@class ms.LayerClass: ms.Class
---@overload fun(properties?: ms.Layer|{}): ms.Layer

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

---`ms.input`. A name is an action's, an `ms.Control`, or `"label:"` and what is printed on a key.
---@class ms.Input
local Input = {}

---Whether it is held now.
---@param name ms.Control|string
---@param pad? integer Only this pad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.down(name, pad) end

---Whether it went down in this tick, even if it has come up again.
---@param name ms.Control|string
---@param pad? integer Only this pad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.pressed(name, pad) end

---Whether it came up in this tick.
---@param name ms.Control|string
---@param pad? integer Only this pad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.released(name, pad) end

---A named axis, or a pad's stick or trigger, from -1 to 1.
---@param name ms.PadAxis|string
---@param pad? integer Only this pad, or with 0 only the keyboard and mouse.
---@return number
function Input.axis(name, pad) end

---Makes an action, or gives it other keys. An action hides a key of the same name from polling.
---@param action string
---@param controls string|string[]
function Input.bind(action, controls) end

---Makes an axis, or gives it other keys.
---@param axis string
---@param controls ms.AxisBinding
function Input.bind_axis(axis, controls) end

---@class ms.AxisBinding
---@field negative? string|string[] Any of these gives -1.
---@field positive? string|string[] Any of these gives 1.
---@field analog? ms.PadAxis|ms.PadAxis[] Added to that.

---A copy of what an action or axis is bound to.
---@param name string
---@return any
function Input.bindings(name) end

---Where the mouse or finger that moved last is, in scene coordinates.
---@return number, number
function Input.pointer() end

---The fingers that are down, in scene coordinates.
---@return { id: integer, x: number, y: number }[]
function Input.touches() end

---The pads that are plugged in.
---@return ms.PadEvent[]
function Input.pads() end

---Turns the system's input method on. Plain typing is heard without it.
---@param area? number[] `{ x, y, width, height }` of the text in the window's pixels, for its list of candidates.
function Input.start_text(area) end

---Turns the input method off, so that it takes no keys.
function Input.stop_text() end

---@class ms.KeyEvent
---@field key ms.Key By its place.
---@field label string What is printed on it, in lower case; for a key with no character, its name.

---@class ms.TextEvent
---@field text string UTF-8.

---@class ms.ActionEvent
---@field action string Its name.
---@field pad integer? Absent for the keyboard and mouse.

---@class ms.PadEvent
---@field pad integer From 1. A new pad takes the lowest free number.
---@field name string As the system gives it.

---@class ms.PadButtonEvent
---@field pad integer From 1.
---@field button ms.Control A button, a trigger, or a direction of the left stick.

---@class ms.PointerEvent
---@field x number In the coordinates of the listener's layer.
---@field y number In the coordinates of the listener's layer.
---@field id integer 0 for the mouse, and from 1 for fingers.
---@field button ms.MouseButton? `"left"` for a finger. Absent for moves, entering and leaving.

---@class ms.ReleaseEvent: ms.PointerEvent
---@field cancelled boolean The player did not let go: the focus, the touch or the scene went away.

---@class ms.DragEvent: ms.PointerEvent
---@field dx number Since the last event, or the press.
---@field dy number Since the last event, or the press.

---@class ms.WheelEvent
---@field x number Where the mouse is.
---@field y number Where the mouse is.
---@field dx number In notches.
---@field dy number In notches; positive is scrolling down.

---@class ms.PinchEvent
---@field x number Between the two fingers.
---@field y number Between the two fingers.
---@field scale number A factor, since the last event.
---@field rotation number Degrees, since the last event.

---@class ms.QuitEvent
---@field reason "close"|"signal"|"script"|"ticks" Returning true keeps the game open, but only for `"close"`.

---Keys are named by their place on a US keyboard, so WASD is a cluster on every layout.
---@alias ms.Key "a"|"b"|"c"|"d"|"e"|"f"|"g"|"h"|"i"|"j"|"k"|"l"|"m"|"n"|"o"|"p"|"q"|"r"|"s"|"t"|"u"|"v"|"w"|"x"|"y"|"z"|"0"|"1"|"2"|"3"|"4"|"5"|"6"|"7"|"8"|"9"|"left"|"right"|"up"|"down"|"space"|"enter"|"escape"|"tab"|"backspace"|"delete"|"insert"|"home"|"end"|"page_up"|"page_down"|"left_shift"|"right_shift"|"left_ctrl"|"right_ctrl"|"left_alt"|"right_alt"|"left_super"|"right_super"|"caps_lock"|"num_lock"|"scroll_lock"|"print_screen"|"pause"|"menu"|"minus"|"equal"|"left_bracket"|"right_bracket"|"backslash"|"semicolon"|"quote"|"backquote"|"comma"|"period"|"slash"|"intl_backslash"|"intl_ro"|"intl_yen"|"f1"|"f2"|"f3"|"f4"|"f5"|"f6"|"f7"|"f8"|"f9"|"f10"|"f11"|"f12"|"numpad_0"|"numpad_1"|"numpad_2"|"numpad_3"|"numpad_4"|"numpad_5"|"numpad_6"|"numpad_7"|"numpad_8"|"numpad_9"|"numpad_add"|"numpad_subtract"|"numpad_multiply"|"numpad_divide"|"numpad_decimal"|"numpad_enter"|"numpad_equal"|"numpad_comma"

---@alias ms.MouseButton "left"|"right"|"middle"

---Named by place, so `"pad_south"` is A on one make and the cross on another.
---@alias ms.PadButton "pad_south"|"pad_east"|"pad_west"|"pad_north"|"pad_up"|"pad_down"|"pad_left"|"pad_right"|"pad_left_shoulder"|"pad_right_shoulder"|"pad_left_stick"|"pad_right_stick"|"pad_select"|"pad_start"|"pad_home"

---@alias ms.PadAxis "pad_left_x"|"pad_left_y"|"pad_right_x"|"pad_right_y"|"pad_left_trigger"|"pad_right_trigger"

---Anything that can be held. Triggers and the left stick count as held from half way.
---@alias ms.Control "mouse_left"|"mouse_right"|"mouse_middle"|"pad_left_trigger"|"pad_right_trigger"|"pad_stick_left"|"pad_stick_right"|"pad_stick_up"|"pad_stick_down"|ms.Key|ms.PadButton

-- # Saves

---One file of saved values. The game and each mod see only their own part of it. Call these with a dot.
---@class ms.SaveSlot
local SaveSlot = {}

---A copy of a saved value. A save that cannot be read is an error.
---@param key string
---@param default? any Returned if the key has no value.
---@return any
function SaveSlot.get(key, default) end

---Saves a copy of a number, string, boolean or table of them. The file is written soon after.
---@param key string
---@param value any Nil removes the key.
function SaveSlot.set(key, value) end

---The keys that have a value, sorted.
---@return string[]
function SaveSlot.keys() end

---Removes all of the caller's keys.
function SaveSlot.clear() end

---`ms.save`, which is also the slot named `"default"`.
---@class ms.Save: ms.SaveSlot
local Save = {}

---A slot by name. Its file is made when something is saved in it.
---@param name string From 1 to 64 bytes of any kind.
---@return ms.SaveSlot
function Save.slot(name) end

---The names of the slots that exist, sorted.
---@return string[]
function Save.slots() end

---Deletes a slot, with the mods' parts of it. Only the game may.
---@param name string
function Save.delete(name) end

---Waits until all is on the disk. A failed write is an error.
function Save.flush() end

---Sets how the caller's older data is brought up to date. Call it before the first `get` or `set`.
---@param steps (fun(data: table): table?)[] The first takes version 1 to 2, and so on. Each changes `data` or returns a new table.
function Save.migrate(steps) end

---@class ms.SaveErrorEvent
---@field message string The file and the cause.

-- # Mods

---`ms.mod`. A switch or a new setting lands when the tick has ended, and is remembered. A mod may switch and
---configure only itself.
---@class ms.Mods
---@field id string The calling mod's id, or `"game"`.
---@field settings table<string, any> The calling mod's `[settings]`, with the player's choices. Empty for the game.
local Mods = {}

---Every installed mod, in the order of loading, and then those that cannot load.
---@return ms.ModInfo[]
function Mods.list() end

---Whether a mod is running. False for one that is not installed.
---@param id string
---@return boolean
function Mods.is_active(id) end

---Switches a mod on. One that has failed gets another try.
---@param id string
function Mods.enable(id) end

---Switches a mod off, and with it those that depend on it.
---@param id string
function Mods.disable(id) end

---Changes one of a mod's settings.
---@param id string
---@param key string A key of its `[settings]`.
---@param value? number|string|boolean Of the default's type. Nil restores the default.
function Mods.configure(id, key, value) end

---Puts `fn` around the function `subject[key]`, for as long as the mod is on. A later mod's wrap goes outside.
---@param subject table
---@param key any
---@param fn fun(original: function, ...: any): any Gets the wrapped function, and then the call's arguments.
function Mods.wrap(subject, key, fn) end

---A copy of what is known about a mod.
---@class ms.ModInfo
---@field id string For a mod whose manifest cannot be read, or a duplicate, its path.
---@field name string Default: the id.
---@field version string As in `"1.2.0"`.
---@field description string Default `""`.
---@field enabled boolean Whether it is switched on.
---@field active boolean Whether it is running.
---@field problem string? Why it is left out.
---@field settings table<string, any> Their present values.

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
---@field mods? string[] Only these mods are on, with those that they depend on. Default: the game's, or in a mod's tests that mod.
---@field save? table<string, any> What the game's default slot holds at the start.
---@field allow_mod_failures? boolean A mod that fails is switched off, as in play. By default it fails the test.

---The `t` that a test is given. Input is heard at the next step, and the system's events (`resize`, `suspend`,
---`resume`, `close`) at once. Coordinates are the window's pixels, which are the view's until `resize`.
---@class ms.Test
---@field scene ms.Scene The top scene.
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
---@param label? string What is printed on it. Default: its name.
function Test:key_down(key, label) end

---Repeats a key that is held, as the system does.
---@param key ms.Key
function Test:key_repeat(key) end

---Lets a key go.
---@param key ms.Key
function Test:key_up(key) end

---Presses and releases a key within one tick.
---@param key ms.Key
---@param label? string
function Test:press(key, label) end

---Types text, or commits an input method's.
---@param text string
function Test:type(text) end

---Sets an input method's unfinished text.
---@param text string
function Test:compose(text) end

---Holds a button down.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:pointer_down(x, y, button) end

---Moves the pointer.
---@param x number
---@param y number
function Test:pointer_move(x, y) end

---Lets a button go.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:pointer_up(x, y, button) end

---Presses and releases a button within one tick.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:click(x, y, button) end

---Takes the mouse out of the window.
function Test:pointer_leave() end

---Turns the wheel where the mouse is, by notches.
---@param dx number
---@param dy number
function Test:wheel(dx, dy) end

---Puts a finger down.
---@param finger integer
---@param x number
---@param y number
function Test:touch_down(finger, x, y) end

---Moves a finger.
---@param finger integer
---@param x number
---@param y number
function Test:touch_move(finger, x, y) end

---Lifts a finger.
---@param finger integer
---@param x number
---@param y number
function Test:touch_up(finger, x, y) end

---Has the system take a touch away.
---@param finger integer
function Test:touch_cancel(finger) end

---Plugs a pad in. Using a pad does so too. The game numbers pads in the order that they come.
---@param pad? integer Default 1.
---@param name? string
function Test:pad_connect(pad, name) end

---Unplugs a pad.
---@param pad? integer Default 1.
function Test:pad_disconnect(pad) end

---Holds a pad's button down.
---@param button ms.PadButton
---@param pad? integer Default 1.
function Test:pad_down(button, pad) end

---Lets a pad's button go.
---@param button ms.PadButton
---@param pad? integer Default 1.
function Test:pad_up(button, pad) end

---Moves a stick or trigger, from -1 to 1 and before the dead zone.
---@param axis ms.PadAxis
---@param value number
---@param pad? integer Default 1.
function Test:pad_axis(axis, value, pad) end

---Gives the window the focus, or takes it away.
---@param focused boolean
function Test:focus(focused) end

---Resizes the window.
---@param width integer In physical pixels.
---@param height integer
---@param density? number The desktop's scale. Default 1.
function Test:resize(width, height, density) end

---Suspends the game, as minimising does. Steps do nothing until `resume`.
function Test:suspend() end

---Ends a suspension.
function Test:resume() end

---Asks to close the window, and says whether the game let it. If so, steps do nothing any more.
---@return boolean
function Test:close() end

---Destroys the real graphics device, as a driver's reset does.
function Test:lose_device() end

---Draws the game, and counts what that takes. `textures` are the atlas pages on the device.
---@return { entities: integer, images: integer, textures: integer, draw_calls: integer }
function Test:stats() end

---The toasts raised since this was last asked.
---@return string[]
function Test:toasts() end

---The paths of the sounds that have started since this was last asked.
---@return string[]
function Test:sounds() end

---The left and right samples that the present voices would give from now, at 48 kHz, from the real mixer.
---@param seconds number Up to 60.
---@return number[], number[]
function Test:mix(seconds) end

---Red, green, blue and alpha from 0 to 255, from the real renderer.
---@param x number
---@param y number
---@return integer, integer, integer, integer
function Test:pixel(x, y) end

---Saves the view as a PNG. A relative path starts where the command was run.
---@param path string
function Test:screenshot(path) end

---Fails unless the view looks like `tests/snapshots/NAME.png`, which `--update-snapshots` stores.
---@param name string
---@param options? ms.SnapshotOptions
function Test:snapshot(name, options) end

---The digest of the game's state, as `--hash` prints it.
---@return string
function Test:hash() end

---Plays a recording to its end, with its seed. It must come before the first tick.
---@param path string From `tests/`, or else from the game's folder.
---@param options? ms.ReplayOptions
function Test:replay(path, options) end

---The bytes of a file, with this test's edits.
---@param path string From the game's folder.
---@return string
function Test:read(path) end

---Merges an edit into the game, as saving does, and returns the notes on what keeps its old code. The disk is
---not touched. An edit that fails to compile or build is an error.
---@param path string|table<string, string|false|fun(old: string): string> From the game's folder, or several texts by path.
---@param text? string|false|fun(old: string): string The new text, or a function of the old. Without it the file is deleted.
---@return string[]
function Test:edit(path, text) end

---@class ms.SnapshotOptions
---@field tolerance? integer How far a channel may differ without counting, from 0 to 255. Default 2.
---@field pixels? integer How many pixels may differ by more. Default 0.

---@class ms.ReplayOptions
---@field check? boolean Fail where the game differs from the recording's checksums. Default true.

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
