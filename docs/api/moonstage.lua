---@meta moonstage
-- The API as editors see it. docs/reference.md is made from this file by `make reference`, and a test
-- compares it with the running engine in both directions. A line that starts with `-- #` begins a section.

-- LuaJIT has no such library, so editors do not know the one that scripts get.
---@type table<string, any>
utf8 = {}

-- # The game

---The table that `scripts/main.lua` returns. Only `scene` is required, and the functions are called in this order. Any
---module with a `scene` function, and optionally `resources` and `populate`, is a scene for `ms.director`.
---@class ms.Game
---@field engine_options? fun(): ms.Options Returns settings, under the same names as in runtime.toml, which overrides them.
---@field resources? fun(load: ms.Load): table Requests assets. Its result is passed on as `res`.
---@field scene fun(res: any, params: any): ms.Scene Builds the scene, once every asset has loaded.
---@field populate? fun(scene: ms.Scene, res: any) Adds to the finished scene.
---@field created? fun() Called last, before the first tick.

---What `engine_options()` returns.
---@class ms.Options
---@field title? string The window's title.
---@field width? integer The width of the view, which is the game's design resolution. Default 800.
---@field height? integer The view's height. Default 600.
---@field window_width? integer Default: the view's.
---@field window_height? integer Default: the view's.
---@field monitor? integer The monitor to open on, counted from 1. Default: the system chooses.
---@field scaling? ms.Scaling How the view is scaled to a window of another size. Default `"fit"`.
---@field fullscreen? boolean Default false.
---@field resizable? boolean Default true.
---@field vsync? boolean Default true.
---@field backend? ms.Backend The graphics API. Default `"auto"`.
---@field orientation? ms.Orientation Which side of the window is longer. Default `"any"`.
---@field icon? string An image in `assets/`.
---@field cursor? ms.Cursor Default `"default"`.
---@field pointer_locked? boolean Hides the pointer and holds it in the window. The mouse then sends `pointer_motion`. Default false.
---@field max_fps? integer The frame rate limit. Default 0, for none.
---@field multisampling? integer MSAA samples per pixel, up to 16. Smooths the edges of sprites, meshes and plain rectangles. Default 1, for none.
---@field dithering? boolean Reduces banding in subtle gradients. Default false.
---@field pause_when_minimized? boolean Whether minimising suspends the game. Default true.
---@field dead_zone? number How far a gamepad stick must move before it registers. Default 0.2.
---@field sound? boolean False mutes every bus but `"music"`. Default true.
---@field music? boolean False mutes the bus `"music"`. Default true.
---@field font? string|string[] The default font, and its fallbacks: TTF or OTF files in `assets/`. It takes the place of `"sans"`.
---@field font_filter? ms.Filter The default font's filter. Default `"linear"`.
---@field language? string The language that the game is written in, which the others fall back on. Default `"en"`.
---@field tick_rate? number Ticks per second, from 1 to 1000. Default 60.
---@field id? string Names the folder for the game's saves and the player's mods. Default: the name of the game's folder. Required to pack the game.
---@field api? integer The version of this API that the game was written for. Default 1.

---@alias ms.Scaling
---| "fit" # As large as fits, with black bars (letterboxing).
---| "fill" # Covers the window, and crops the rest.
---| "stretch" # Covers the window, ignoring the aspect ratio.
---| "expand" # As `fit`, but shows more of the scene in place of bars.
---| "integer" # As `fit`, but scaled by a whole number of physical pixels.
---| "none" # One unit is one logical pixel of the desktop, and the window's size decides how much is visible.

---@alias ms.Orientation "any"|"landscape"|"portrait"

---@alias ms.Cursor "default"|"hidden"|"pointer"|"text"|"crosshair"|"move"|"grab"|"grabbing"|"wait"|"not_allowed"

---@alias ms.Backend "auto"|"gl"|"vulkan"|"metal"|"dx12"

---The module that `require "moonstage"` returns. Each entity constructor takes one table of properties.
---@class ms
---@field entity ms.EntityClass A group, which draws nothing itself.
---@field sprite ms.SpriteClass An image, or one frame of a sheet.
---@field rect ms.RectClass A rectangle.
---@field circle ms.CircleClass A circle or ellipse.
---@field line ms.LineClass A line through points.
---@field polygon ms.PolygonClass A polygon.
---@field mesh ms.MeshClass Triangles, with a colour and texture coordinates at each vertex.
---@field canvas ms.CanvasClass A render target: draws its children into a texture, and that texture like a sprite.
---@field text ms.TextClass Text.
---@field tilemap ms.TilemapClass A map from Tiled or LDtk, or from code.
---@field grid ms.GridClass Costs to find paths over.
---@field light ms.LightClass A light.
---@field particles ms.ParticlesClass A particle emitter.
---@field joint ms.JointClass A physics joint, which connects two bodies.
---@field label ms.LabelClass Text in the theme's font, which wraps to fit its container.
---@field button ms.ButtonClass A button.
---@field toggle ms.ToggleClass An on/off switch.
---@field slider ms.SliderClass A slider for a number.
---@field text_field ms.TextFieldClass A text input.
---@field drop_down ms.DropDownClass A choice from a list.
---@field tabs ms.TabsClass Shows one of its children at a time.
---@field slot ms.SlotClass One item of a table, which can be dragged to another slot.
---@field inventory ms.InventoryClass A grid of slots.
---@field progress_bar ms.ProgressBarClass A bar that shows a number.
---@field row ms.RowClass Lays out its children from left to right.
---@field column ms.ColumnClass Lays out its children from top to bottom.
---@field list ms.ListClass A container that scrolls.
---@field stick ms.StickClass An on-screen gamepad stick.
---@field touch_button ms.TouchButtonClass An on-screen key or gamepad button.
---@field scene ms.SceneClass The root entity, which a `scene` function returns.
---@field layer ms.LayerClass An extra layer, to add to a scene.
---@field director ms.Director The stack of scenes.
---@field load ms.Load Loads assets during play, for the scene whose code is running.
---@field window ms.Window The window.
---@field input ms.Input Polls keys, pointers and gamepads.
---@field audio ms.Audio Music, and the volumes of buses.
---@field time ms.Time The game's clock.
---@field save ms.Save Saved data, which persists between runs.
---@field json ms.Json Converts between Lua values and JSON text.
---@field mod ms.Mods The installed mods.
---@field theme ms.Theme The style of all widgets. Set its fields.
---@field text_styles table<string, ms.TextStyle|ms.Image> The tags of the markup, by name. Set its fields.
---@field language ms.Language The player's language.
---@field clipboard ms.Clipboard The system's clipboard. A mod cannot use it.
---@field http ms.Http Requests to servers.
---@field ease table<ms.Ease, fun(t: number): number> The easing functions, which take `t` from 0 to 1.
local ms = {}

---Adds a game-wide event handler, which runs before any entity's. It has no entity argument: `fn(dt)`, `fn(e)`.
---@param event ms.Event|string
---@param fn fun(...: any): boolean?
---@return ms.Handle
function ms.on(event, fn) end

---Calls the game-wide handlers for an event. Returns whether one consumed it by returning true.
---@param event string
---@param ... any
---@return boolean
function ms.emit(event, ...) end

---Inside a task: waits for a number of seconds, until a handle is done, or until a function returns true. With no
---argument or 0, waits for the next tick. For a request it returns the reply, and for a capture the control.
---@param what? number|ms.Handle|ms.Request|ms.Capture|fun(): any
---@return any
function ms.wait(what) end

---Shows a short message over the game. With no window it is printed to stderr.
---@param text ms.Words
---@param seconds? number Default 3.
function ms.toast(text, seconds) end

---The width and height that an `ms.text` would have. With the option `width`, it returns the widest line's width.
---@param text ms.Words
---@param options? ms.MeasureOptions
---@return number, number
function ms.measure_text(text, options) end

---A message from the game's Fluent files, as a phrase. A text or a widget that shows it follows the language.
---@param id string The message's id, or `"id.attribute"`.
---@param values? table<string, ms.Words|boolean> Its variables.
---@return ms.Phrase
function ms.tr(id, values) end

---Rich text, as a phrase: `ms.markup("[b]{name}[/b] wins", { name = name })`. A string among the values stays text.
---@param markup string
---@param values? table<string, ms.Words|boolean>
---@return ms.Phrase
function ms.markup(markup, values) end

---Opens a WebSocket to a `wss://` or `ws://` address. Messages may be sent at once.
---@param url string
---@param options? ms.SocketOptions
---@return ms.Socket
function ms.websocket(url, options) end

---Opens an `https://` or `http://` address in the player's browser. Returns false if one was opened less than a second
---ago, or if a mod may not reach its host.
---@param url string
---@return boolean
function ms.open_link(url) end

---Ends the run after this tick.
---@param code? integer The exit code, from 0 (the default) to 255.
function ms.quit(code) end

---`ms.time`. Only `scale` can be set.
---@class ms.Time
---@field tick integer Counts ticks from 1, and is 0 before the first.
---@field seconds number Game time at the end of this tick.
---@field dt number The length of this tick in game time.
---@field scale number Multiplies `dt` from the next tick, from 0 to 100. Input and transitions stay in real time.

---`ms.window`. Changes are applied to the real window after the tick.
---@class ms.Window
---@field title string See `ms.Options`.
---@field cursor ms.Cursor|ms.Image|ms.CursorImage A shape, or an image.
---@field pointer_locked boolean See `ms.Options`.
---@field monitor integer The one of `monitors` that the window is on. Setting it moves the window.
---@field monitors ms.Monitor[] Read-only.
---@field fullscreen boolean See `ms.Options`.
---@field vsync boolean See `ms.Options`.
---@field max_fps integer See `ms.Options`.
---@field multisampling integer See `ms.Options`.
---@field width integer Read-only. In physical pixels.
---@field height integer Read-only. In physical pixels.
---@field density number Read-only. The DPI scale: physical pixels per logical pixel of the desktop.
---@field safe_area number[] Read-only. The part that no notch or system bar covers, as `{ x, y, width, height }` in physical pixels.
---@field focused boolean Read-only.
local Window = {}

---Asks for a size, in logical pixels. `resize` is sent once the window has it.
---@param width integer
---@param height integer
function Window:resize(width, height) end

---@class ms.CursorImage
---@field image ms.Image
---@field frame? integer Default 1.
---@field x? integer The pixel of the image that points. Default 0.
---@field y? integer Default 0.
---@field scale? number Default 1. The result may be 256 pixels a side.

---@class ms.Monitor
---@field name string As the system gives it.
---@field width integer In logical pixels.
---@field height integer
---@field density number
---@field has_window boolean

---`ms.clipboard`. Without a window it is the game's own.
---@class ms.Clipboard
local Clipboard = {}

---The text on the clipboard, or `""`. A recording keeps it.
---@return string
function Clipboard.get() end

---Puts text on the clipboard.
---@param text ms.Words
function Clipboard.set(text) end

-- # Scenes

---`ms.director`. Scene changes are applied at the end of the tick, in the order requested.
---@class ms.Director
local Director = {}

---Builds a scene and pushes it on the stack. The one below is hidden and frozen, unless the options say otherwise.
---@param module string
---@param params? any Passed to the module's `scene`.
---@param options? ms.ChangeOptions
function Director.push(module, params, options) end

---Builds a scene and replaces the top one, which is disposed of.
---@param module string
---@param params? any Passed to the module's `scene`.
---@param options? ms.ChangeOptions
function Director.replace(module, params, options) end

---Disposes of the top scene. Popping the last is an error.
---@param result? any Passed to the `show` handlers of the scene below.
---@param options? ms.TransitionOptions
function Director.pop(result, options) end

---Loads a scene's resources in the background, for the next `push` or `replace` of that scene. Given a function like
---`resources`, it loads assets for the calling scene.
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

---Whether a transition is in progress.
---@return boolean
function Director.in_transition() end

---@class ms.TransitionOptions
---@field transition? ms.Transition Default: none.
---@field duration? number Default 0.4.
---@field ease? ms.Ease|fun(t: number): number Default `"linear"`.
---@field direction? ms.Direction The direction in which a slide moves. Default `"left"`, and for `pop` `"right"`.
---@field color? ms.Color The colour that a fade passes through. Default black.

---@class ms.ChangeOptions: ms.TransitionOptions
---@field draw_below? boolean The scene below is still drawn. By default, `replace` keeps the old scene's value.
---@field update_below? boolean The scene below still updates, but receives no input.
---@field on_error? fun(message: string) Called instead of raising an error if the scene fails to load or build.

---@alias ms.Transition "fade"|"cross_fade"|"slide"

---@alias ms.Direction "left"|"right"|"up"|"down"

---@class ms.PreloadOptions
---@field on_progress? fun(progress: number) Called whenever the progress increases.
---@field on_finish? fun(res: any) Called with what `resources` returned.
---@field on_error? fun(message: string) Called if loading fails. Without it, a failure raises an error.
---@field on_cancel? fun() Called when `cancel` stops it before it is done.

---What `preload` returns. It ends with the scene that requested it.
---@class ms.Preload
---@field progress number From 0 to 1.
---@field done boolean It has finished, failed or been cancelled.
---@field error string? Why it failed.
local Preload = {}

---Stops loading, and frees what was loaded for a scene that has not been built.
function Preload:cancel() end

-- # Assets

---The options of `load.csv`, for a file that could be read in more than one way.
---@class ms.CsvOptions
---@field separator? string A comma, a semicolon, a tab or `|`. By default it is inferred.
---@field decimal? string The decimal mark, `"."` or `","`. By default it is inferred.
---@field text? string[] The columns whose cells always stay text.

---The options of `load.list`.
---@class ms.ListOptions
---@field folders? boolean Lists the folders in place of the files.

---The options of `ms.json.encode`.
---@class ms.JsonOptions
---@field indent? boolean|integer Writes one item to a line, indented by this many spaces, up to 8. True means 2.

---Converts between Lua values and JSON text.
---@class ms.Json
local Json = {}

---Writes numbers, strings, booleans and tables of those. Keys are sorted, and an empty table becomes `[]`.
---@param value any
---@param options? ms.JsonOptions
---@return string
function Json.encode(value, options) end

---Parses JSON, or raises an error that has the line. `null` becomes nil.
---@param text string
---@return any
function Json.decode(text) end

---The loader that `resources` receives. Calls return at once, and files are decoded on worker threads. Paths are
---relative to `assets/`.
---@class ms.Load
local Load = {}

---Loads a PNG, JPEG, WebP, BMP, GIF, SVG or Aseprite file, or a region of an atlas.
---@param path string
---@param options? ms.ImageOptions
---@return ms.Image
function Load.image(path, options) end

---Loads a sprite sheet as a grid of equal frames, numbered from 1, row by row. An atlas, an Aseprite file and an
---animated GIF, WebP or APNG define their own frames, and need no options.
---@param path string
---@param options? ms.SheetOptions
---@return ms.Image
function Load.sheet(path, options) end

---Creates a transparent image for a script to paint. The same name and options return the same image.
---@param name string
---@param options ms.BlankOptions
---@return ms.Image
function Load.blank(name, options) end

---Loads a TTF, an OTF, the first font of a TTC, or a BMFont file as text, XML or binary.
---@param path string A file, or the name of a built-in font.
---@param options? ms.FontOptions
---@return ms.LoadedFont
function Load.font(path, options) end

---Loads and validates a shader: a WGSL file that has `fn effect(pixel: Pixel) -> vec4f`.
---@param path string
---@param options? ms.EffectOptions
---@return ms.Effect
function Load.effect(path, options) end

---Loads a map from Tiled, or one level of a Tiled world or an LDtk project, with the files that it refers to.
---@param path string
---@param options? ms.MapOptions
---@return ms.Map
function Load.tilemap(path, options) end

---Loads one of Tiled's tilesets, as TSX or JSON, for a map that is made from code. A tile's id is one more than in Tiled.
---@param path string
---@param options? ms.TilesetOptions
---@return ms.Tileset
function Load.tileset(path, options) end

---Reads a text file at once. Its lines end in `\n`, whichever system saved it.
---@param path string
---@return string
function Load.text(path) end

---Reads a JSON file at once, with the patches of mods applied. `null` becomes nil. Each call returns new tables.
---@param path string
---@return any
function Load.json(path) end

---Reads a TOML file at once, with the patches of mods applied. Dates become text. Each call returns new tables.
---@param path string
---@return table
function Load.toml(path) end

---Reads a CSV file at once, as a list with a record for each row. The header gives the records' keys.
---@param path string
---@param options? ms.CsvOptions
---@return table<string, any>[]
function Load.csv(path, options) end

---The names of the files in a folder, including those that mods add, in byte order.
---@param folder string
---@param options? ms.ListOptions
---@return string[]
function Load.list(folder, options) end

---Loads a WAV, Ogg Vorbis, MP3 or FLAC file, or a MOD, XM, S3M or IT tracker module, of up to 10 minutes, and decodes
---all of it into memory.
---@param path string
---@return ms.Sound
function Load.sound(path) end

---Loads a file in the same formats as `load.sound`, and streams it. A tracker module is rendered in full as it loads.
---@param path string
---@return ms.Sound
function Load.music(path) end

---Makes an image from what `ms.save.thumbnail` returned.
---@param thumbnail string
---@param options? ms.ThumbnailOptions
---@return ms.Image
function Load.thumbnail(thumbnail, options) end

---Releases this scene's use of an asset. It is freed if no other scene uses it and no entity displays it.
---@param asset ms.Image|ms.LoadedFont|ms.Effect|ms.Map|ms.Sound
function Load.unload(asset) end

---@class ms.ImageOptions
---@field filter? ms.Filter Default `"linear"`; `"nearest"` keeps pixel art sharp.
---@field name? string In an atlas: the region with this name, or the regions with this name plus a number.
---@field width? integer For an SVG: the width in pixels to rasterise it at. If only one of `width` and `height` is given, the aspect ratio is kept.
---@field height? integer For an SVG: the height in pixels to rasterise it at.
---@field color_key? ms.Color Pixels of exactly this colour become transparent.
---@field colors? table<string, ms.Color> Up to 256 colours to replace, as in `{ ["#ff0000"] = "#3060ff" }`.
---@field wrap? ms.Wrap Default `"clamp"`, which stretches it over a sprite; `"repeat"` tiles it.
---@field borders? integer|integer[] Nine-slice borders in pixels: one number, or `{ left, top, right, bottom }`. Not allowed with `wrap = "repeat"` or `mipmaps`.
---@field normal_map? string The path of its normal map, for lights. It has the same size and frames.
---@field mipmaps? boolean Generates mipmaps, for sprites and brushes that draw it scaled down. Default false.

---Give a count or a size for each axis. An axis with neither has one frame.
---@class ms.SheetOptions: ms.ImageOptions
---@field columns? integer Frames across.
---@field rows? integer Frames down.
---@field frame_width? integer In pixels, instead of `columns`.
---@field frame_height? integer In pixels, instead of `rows`.

---@class ms.BlankOptions
---@field width integer In pixels, up to 8192.
---@field height integer In pixels, up to 8192.
---@field filter? ms.Filter Default `"linear"`.
---@field wrap? ms.Wrap Default `"clamp"`.
---@field borders? integer|integer[] As for `load.image`.

---@class ms.ThumbnailOptions
---@field filter? ms.Filter

---@alias ms.Filter "linear"|"nearest"

---@alias ms.Wrap "clamp"|"repeat"

---An image or sprite sheet. Using it or reading its size blocks until it has loaded, and reloads it if it was freed.
---@class ms.Image
---@field width integer The width of one frame.
---@field height integer The height of one frame.
---@field frames integer The number of frames.
---@field loaded boolean Whether it is in memory now.
local Image = {}

---The names of its Aseprite tags, for `animate`.
---@return string[]
function Image:tags() end

---Reads a pixel of an image from `load.blank`, as red, green, blue and alpha from 0 to 1. Outside the image all are 0.
---@param x number From 0.
---@param y number From 0.
---@return number, number, number, number
function Image:pixel(x, y) end

---Replaces a pixel of an image from `load.blank`. Outside the image it does nothing.
---@param x number From 0.
---@param y number From 0.
---@param red number|ms.Color From 0 to 1, or a colour instead of the four numbers.
---@param green? number
---@param blue? number
---@param alpha? number Default 1.
function Image:set_pixel(x, y, red, green, blue, alpha) end

---Fills an image from `load.blank` with one colour.
---@param color? ms.Color Default: transparent.
function Image:clear(color) end

---A new brush that paints shapes on an image from `load.blank`. With the `"nearest"` filter they are not anti-aliased.
---@return ms.Brush
function Image:brush() end

---@class ms.FontOptions
---@field size? number The default `font_size` of text in this font. Default 16, or a bitmap font's own.
---@field filter? ms.Filter `"nearest"` rasterises glyphs at `font_size` without anti-aliasing, and magnifies them. Default `"linear"`.
---@field fallback? string|string[] Up to 8 files or built-in names, for characters that the font lacks. Not allowed for a bitmap font.

---What `load.font` returns.
---@class ms.LoadedFont
---@field loaded boolean Whether it is in memory now.

---@class ms.EffectOptions
---@field margin? number How far the effect may draw outside its input texture, from 0 (the default) to 1000.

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
---@field x number The position of its anchor, in the parent's space.
---@field y number The position of its anchor, in the parent's space.
---@field z number Z-order: siblings are drawn by `z`, then in the order added. Below 0 is behind the parent.
---@field rotation number In degrees, about the anchor.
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
---@field alpha number Opacity, from 0 to 1. It also multiplies that of its descendants.
---@field velocity_x number Pixels per second, in the parent's space.
---@field velocity_y number Pixels per second.
---@field acceleration_x number Pixels per second squared.
---@field acceleration_y number Pixels per second squared.
---@field angular_velocity number Degrees per second.
---@field name string? For `find` and for messages.
---@field data table A plain table for the game's own use.
---@field blend ms.Blend The blend mode. Default `"alpha"`.
---@field clip boolean True clips it and its children to its box, or to the bounding box of its points. Pointer hit tests are clipped too.
---@field sort ms.Sort The drawing order of its children. Default `"z"`.
---@field effect ms.Effect? A shader for it and its children. Each uniform becomes a property `effect_NAME`, which `extend` accepts too. A vector's components are `effect_NAME_x` and so on.
---@field hit_box ms.Shape? The shape for overlaps, `contains` and pointer hit tests, instead of its drawn shape. Reading returns a copy.
---@field body ms.Body|ms.BodyOptions|ms.BodyType|any Set options or a type to give it a physics body, and nil to remove the body. Reading returns an `ms.Body`, or nil.
---@field pin ms.Pin? Attaches it to an edge, a corner or the centre of its layer's view, or of its parent's box.
---@field margin number Its distance from the edges that it is pinned to. Default 0.
---@field visible boolean False hides it and its children, and the pointer ignores them. They still update.
---@field children_visible boolean False hides only its children.
---@field paused boolean True freezes it and its children.
---@field children_paused boolean True freezes only its children.
---@field time_scale number How fast time passes for it and its descendants, from 0 to 100. A scene's does not reach its hud. Default 1.
---@field transient boolean True keeps it and its descendants out of `ms.save.capture` and `ms.save.restore`. Default false.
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

---Appends `child` to its children, removing it from its old parent, and returns it.
---@generic T: ms.Entity
---@param child T
---@return T
function Entity:add(child) end

---Removes it from its parent. It is frozen until it is added again.
function Entity:detach() end

---Destroys it and its children, with their handlers, modifiers, timers and tasks. A second call does nothing.
function Entity:destroy() end

---A copy of the list of children, in the order added.
---@return any[]
function Entity:children() end

---The first descendant with that name, depth first, or nil. A scene searches all its layers.
---@param name string
---@return any
function Entity:find(name) end

---Whether it is an instance of that class, or of a class that extends it.
---@param class table
---@return boolean
function Entity:is(class) end

---Converts a point from its local space to scene coordinates.
---@param x number
---@param y number
---@return number, number
function Entity:to_scene(x, y) end

---Converts scene coordinates to its local space. On an axis with a scale of 0 the result is 0.
---@param x number
---@param y number
---@return number, number
function Entity:to_local(x, y) end

---Whether its shape contains a point in scene coordinates.
---@param x number
---@param y number
---@return boolean
function Entity:contains(x, y) end

---Whether the two entities' shapes overlap or touch. Children are ignored, and so is a line's thickness.
---@param other ms.Entity
---@return boolean
function Entity:collides_with(other) end

---Calls `fn` in every tick, for each member of this entity that overlaps a member of `other`. The members of a group
---with no size, a layer or a tilemap are its descendants. Any other entity is its own only member. A member whose
---velocity carried it right through another within the tick counts too.
---@param other ms.Entity It may be the same group.
---@param fn fun(member: any, other_member: any)
---@return ms.Handle
function Entity:on_overlap(other, fn) end

---Its members (see `on_overlap`) that contain a point in scene coordinates, in tree order.
---@param x number
---@param y number
---@return any[]
function Entity:find_at(x, y) end

---Its members (see `on_overlap`) that overlap a box in scene coordinates, in tree order.
---@param x number The left edge.
---@param y number The top edge.
---@param width number
---@param height number
---@return any[]
function Entity:find_in(x, y, width, height) end

---Its members (see `on_overlap`) whose shapes come within `radius` of a point in scene coordinates, nearest first.
---@param x number
---@param y number
---@param radius number
---@return any[]
function Entity:find_near(x, y, radius) end

---Its members (see `on_overlap`) that a line segment in scene coordinates hits, nearest first.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@return ms.Crossing[]
function Entity:find_along(x, y, to_x, to_y) end

---The point where a segment enters an entity, and its distance from the segment's start.
---@alias ms.Crossing { entity: any, x: number, y: number, distance: number }

---Skips interpolation for this tick's movement. Call it after a teleport. It also stops particles from being emitted
---along the path.
function Entity:snap() end

---Plays a modifier.
---@param modifier ms.Modifier
---@return ms.Handle
function Entity:run(modifier) end

---Adds a handler for an engine event or a custom one. The handler's first argument is the entity.
---@param event ms.Event|string
---@param fn fun(self: any, ...: any): boolean?
---@return ms.Handle
function Entity:on(event, fn) end

---Calls this entity's handlers for an event. Returns whether one consumed it by returning true.
---@param event string
---@param ... any
---@return boolean
function Entity:emit(event, ...) end

---Calls `fn` once, after a delay.
---@param seconds number
---@param fn fun(self: any)
---@return ms.Handle
function Entity:after(seconds, fn) end

---Calls `fn` at an interval, passing the number of times that it has fired.
---@param seconds number
---@param fn fun(self: any, count: integer)
---@return ms.Handle
function Entity:every(seconds, fn) end

---Runs `fn` as a coroutine that may call `ms.wait`. It starts when a tick next runs its tasks.
---@param fn fun(self: any)
---@param options? ms.TaskOptions
---@return ms.Handle
function Entity:task(fn, options) end

---Cancels its modifiers, animation, timers and tasks, or those of one kind. Event handlers are kept.
---@param kind? ms.RunKind
function Entity:cancel_all(kind) end

---@class ms.TaskOptions
---@field restart? boolean Restart the task when a function that it is waiting inside is edited. Default false.

---@alias ms.RunKind "modifiers"|"animations"|"timers"|"tasks"

---@alias ms.Event
---| "update" # `(self, dt)`, before motion.
---| "late_update" # `(self, dt)`, after motion, physics and overlaps.
---| "draw" # `(self, brush)` with an `ms.Brush`, once a tick, after scene changes. With `ms.on` it is an error.
---| "destroy" # `(self)`. `alive` is already false, but its numeric properties can still be read.
---| "restored" # `(self)`: `ms.save.restore` has given it, and every other entity, its saved values.
---| "key_down" # `(self, e)` with an `ms.KeyEvent`, once for each press.
---| "key_up" # `(self, e)` with an `ms.KeyEvent`.
---| "key_repeat" # `(self, e)` with an `ms.KeyEvent`, while a key is held.
---| "text_input" # `(self, e)` with an `ms.TextEvent`: text was typed or committed.
---| "text_edit" # `(self, e)` with an `ms.TextEvent`: the input method's (IME) composition text, or `""` when composition ends.
---| "action_down" # `(self, e)` with an `ms.ActionEvent`.
---| "action_up" # `(self, e)` with an `ms.ActionEvent`.
---| "pad_down" # `(self, e)` with an `ms.PadButtonEvent`.
---| "pad_up" # `(self, e)` with an `ms.PadButtonEvent`.
---| "pad_connected" # `(self, e)` with an `ms.PadEvent`.
---| "pad_disconnected" # `(self, e)` with an `ms.PadEvent`, after its buttons have been released.
---| "pointer_down" # `(self, e)` with an `ms.PointerEvent`. The entity that receives it captures the pointer.
---| "pointer_move" # `(self, e)` with an `ms.PointerEvent`.
---| "pointer_up" # `(self, e)` with an `ms.ReleaseEvent`.
---| "pointer_enter" # `(self, e)` with an `ms.PointerEvent`. It does not bubble up to parents.
---| "pointer_leave" # `(self, e)` with an `ms.PointerEvent`. It does not bubble up to parents.
---| "pointer_motion" # `(self, e)` with an `ms.MotionEvent`, while `ms.window.pointer_locked` is set.
---| "wheel" # `(self, e)` with an `ms.WheelEvent`.
---| "tap" # `(self, e)` with an `ms.PointerEvent`: a press and release within 8 pixels.
---| "long_press" # `(self, e)` with an `ms.PointerEvent`, after half a second. No tap follows.
---| "drag_start" # `(self, e)` with an `ms.PointerEvent` at the position of the press.
---| "drag" # `(self, e)` with an `ms.DragEvent`.
---| "drag_end" # `(self, e)` with an `ms.ReleaseEvent`.
---| "pinch" # `(self, e)` with an `ms.PinchEvent`.
---| "contact" # `(self, other, contact)` with an `ms.Contact`: its body has begun to touch another.
---| "contact_end" # `(self, other)`: the bodies no longer touch. `other` may already be destroyed.
---| "click" # `(self)`: a button was clicked. A slot adds its item and its key.
---| "change" # `(self, value)`: the player changed a widget's value. A slot gives its item and its key.
---| "submit" # `(self, value)`: Enter was pressed in a text field.
---| "drop" # `(self, payload, source)`: something was dragged from the widget `source` to this one.
---| "focused" # `(self)`: the player moved the focus to this widget.
---| "widget" # `(widget, event)`, for `ms.on` only: any widget's `click`, `change`, `submit`, `drop` or `focused`.
---| "show" # `(scene, result)`, whenever it becomes the top scene. `result` is the value passed to `pop`.
---| "resize" # `(scene, width, height)`, after `show` and whenever the window changes size.
---| "hide" # `(scene)`, whenever it stops being the top scene, and when the run ends.
---| "dispose" # `(scene)`, once, when it has left the stack and is no longer drawn.
---| "focus" # `(self)`: the window gained the focus.
---| "blur" # `(self)`: the window lost the focus. All held keys and buttons are released first.
---| "pause" # `(self)`. The game is suspended, and there are no ticks until `resume`.
---| "resume" # `(self)`. The game is no longer suspended.
---| "quit" # `(self, e)` with an `ms.QuitEvent`, before the run ends.
---| "mods_loaded" # `()`, for `ms.on` only: every mod's main.lua has run, and the first scene is yet to be built.
---| "scene_built" # `(scene, name)`, for `ms.on` only: a scene has been built and populated. `name` is its module's name.
---| "mods_changed" # `(self)`, after a mod was switched on or off, configured, added or removed, or has failed.
---| "language_changed" # `(self, e)`, in the tick in which `ms.language.current` has become `e.language`.
---| "save_error" # `(self, e)` with an `ms.SaveErrorEvent`: a save could not be written.

---What `run`, `animate`, `on`, `on_overlap`, `after`, `every` and `task` return.
---@class ms.Handle
---@field done boolean Read-only. It has finished or was cancelled, or its entity was destroyed.
---@field elapsed number Read-only. The seconds that it has played. For an endless loop, of this round; for a task, of this wait. 0 once it is done.
---@field remaining number Read-only. The seconds that are left of the same. 0 once it is done.
---@field progress number Read-only. `elapsed` as a fraction of the whole. 1 once it is done.
local Handle = {}

---Stops it where it is, without calling `on_finish`. Does nothing if it is done.
function Handle:cancel() end

---Pauses it until `resume`.
function Handle:pause() end

---Continues it after `pause`.
function Handle:resume() end

---A sprite has the size of its image, until you set `width` or `height`.
---@class ms.Sprite: ms.Entity
---@field image ms.Image? Setting another image stops the animation and shows frame 1.
---@field frame integer From 1.
---@field flip_x boolean Mirrors the image horizontally within its box. Children are not affected.
---@field flip_y boolean Mirrors the image vertically.
---@field scroll_x number The texture offset of a repeating image: the image pixel at the sprite's left edge.
---@field scroll_y number The image pixel at the sprite's top edge.
local Sprite = {}

---Plays frames of its sheet, replacing any current animation. By default it loops all frames for ever, with the file's
---frame durations or else at 10 frames per second.
---@param options? ms.AnimateOptions
---@return ms.Handle
function Sprite:animate(options) end

---@class ms.AnimateOptions: ms.ModifierOptions
---@field tag? string An Aseprite tag, instead of `frames`.
---@field frames? integer[] The frames to show, in any order.
---@field first? integer With `last`, a range to use instead of `frames`. Default 1.
---@field last? integer Default: the sheet's last frame. If it is below `first`, the animation plays backwards.
---@field fps? number Frames per second, instead of the file's own durations.
---@field durations? number[] Seconds for each frame, instead of `fps`.
---@field count? integer How many times to play, or `math.huge`. It then stays on the last frame. Default: a tag's own count, or for ever.
---@field on_frame? fun(self: any, frame: integer) Called as each frame is shown.
---@field on_loop? fun(self: any, rounds: integer) Called each time that it starts over.

---A rectangle of `width` by `height`.
---@class ms.Rect: ms.Entity
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number The outline's width. Default 1.
---@field corner_radius number Rounds its corners. Default 0.

---A circle, or with unequal `width` and `height` an ellipse.
---@class ms.Circle: ms.Entity
---@field radius number Sets `width` and `height` to twice this.
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number The outline's width. Default 1.

---A line through points. Its anchor does not move it, and its size is that of its points' bounding box.
---@class ms.Line: ms.Entity
---@field points number[][] Two or more `{ x, y }` in its local space. Reading returns a copy.
---@field thickness number Default 1.
---@field corner_radius number Rounds its corners. Default 0.
---@field closed boolean Joins the last point to the first. Default false.
---@field cap ms.Cap The style of its ends. Default `"butt"`.
---@field join ms.Join The style of its corners. Default `"miter"`.

---A polygon, which may be concave. Its anchor does not move it, and its size is that of its points' bounding box.
---@class ms.Polygon: ms.Entity
---@field points number[][] From 3 to 1000 `{ x, y }` in its local space. Reading returns a copy.
---@field filled boolean False draws only the outline. Default true.
---@field stroke ms.Color? The outline's colour. Default: none, or `color` if it is not filled.
---@field thickness number The outline's width. Default 1.
---@field corner_radius number Rounds its corners. Default 0.
---@field join ms.Join The style of the outline's corners. Default `"miter"`.

---@alias ms.Cap "butt"|"round"|"square"

---@alias ms.Join "miter"|"round"|"bevel"

---Text. `width` and `height` are updated to fit it. Once you set `width`, it keeps that value and lines wrap at it.
---@class ms.Text: ms.Entity
---@field text ms.Words UTF-8 with `\n` between lines, or a phrase. Reading returns the string that is shown.
---@field spans (string|number|ms.Span|ms.Image)[] Rich text: a list of pieces, each with its own style. Setting `text` clears it. Reading returns a copy.
---@field font ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size number In pixels. Default: the font's `size`, or 16.
---@field line_height number? In multiples of `font_size`. Default 1.25, or a bitmap font's own.
---@field letter_spacing number Pixels added after each character. Default 0.
---@field outline number The width of an outline around the glyphs, up to 100. Default 0.
---@field outline_color ms.Color Default black.
---@field shadow_x number The drop shadow's offset. There is no shadow while both offsets are 0.
---@field shadow_y number Default 0.
---@field shadow_color ms.Color Default `"#00000099"`.
---@field reveal number? How many characters are visible. Nil, the default, shows all, and reading then returns `length`.
---@field length integer Read-only. The number of characters (grapheme clusters).
---@field align ms.Align The alignment of lines within the width. Default `"left"`, or `"start"` for a phrase.

---What `ms.tr` and `ms.markup` return. `tostring` and `..` give its text as it is now, without tags.
---@class ms.Phrase: string

---@alias ms.Words string|number|ms.Phrase

---How a span, or a tag of the markup, differs from the text around it.
---@class ms.TextStyle
---@field color? ms.Color Overrides the entity's colour, or tints an image.
---@field font? ms.Font|ms.LoadedFont
---@field font_size? number For an image, its height.
---@field scale? number Multiplies the size.
---@field wave? boolean|number Moves the letters up and down, by this many times their size. True is 0.15.
---@field shake? boolean|number Makes them tremble. True is 0.06.
---@field image? ms.Image Shown in place of text.
---@field frame? integer Default 1.

---A piece of text: `{ "gold", color = "yellow" }`.
---@class ms.Span: ms.TextStyle
---@field [1]? string|number

---`ms.language`.
---@class ms.Language
---@field current string? The tag of the language that is shown. Setting it chooses the nearest that the game has, and nil follows the system.
---@field system string Read-only. The tag of the player's own language.
---@field direction "ltr"|"rtl" Read-only.
---@field available { value: string, text: string }[] Read-only. Each language's tag and its `language-name`, as a drop-down's `options`.
local Language = {}

---Whether the current language, or one that it falls back on, has a message.
---@param id string
---@return boolean
function Language:has(id) end

---These mean the same as the properties of `ms.Text`.
---@class ms.MeasureOptions
---@field font? ms.Font|ms.LoadedFont
---@field font_size? number
---@field line_height? number
---@field letter_spacing? number
---@field width? number Lines wrap at it.

---@alias ms.Font "sans"|"bold"|"mono"

---`"start"` is left, or right in a right-to-left paragraph.
---@alias ms.Align "left"|"center"|"right"|"justify"|"start"

---What scenes and layers share. The origin is at the top left, and `width` and `height` are the view's. Setting a field
---to nil restores its default.
---@class ms.LayerBase: ms.Entity
---@field ambient ms.Color? The light that is everywhere. It multiplies this layer and all that is behind it. Default: none, which is as white.
---@field ambient_red number From 0 to 1, the default.
---@field ambient_green number From 0 to 1, the default.
---@field ambient_blue number From 0 to 1, the default.
---@field camera ms.Camera Read-only.
---@field background ms.Color The colour behind its entities. Default: black for the lowest scene drawn, and otherwise none.
---@field viewport number[]? The part of the screen that it draws in, as `{ x, y, width, height }` in fractions.
---@field safe_area boolean Whether it is placed within `ms.window.safe_area`. Default false. With `fit` or `integer` scaling it always is.
---@field scaling ms.Scaling? If this, `view_width` or `view_height` is set, it is scaled to the window independently of the game's view.
---@field view_width number? Default: the game's view width, times the viewport's width.
---@field view_height number? Default: the game's view height, times the viewport's height.
---@field repeat_x number Repeats its entities at this interval, in pixels. Default 0, for no repetition.
---@field repeat_y number Default 0.

---A scene is the layer for the game world, and holds the other layers. They are not among its `children`.
---@class ms.Scene: ms.LayerBase
---@field hud ms.Layer Read-only. A layer that is fixed to the screen, with a `z` of 1000.
---@field listener ms.Entity? Where sounds that come from its entities are heard. Default: the middle of the view.
---@field gravity_x number Gravity for its bodies, in pixels per second squared. Default 0.
---@field gravity_y number Default 980.
---@field show_shapes boolean Debug drawing: shows the outlines of its bodies, joints and hit boxes. Default false.
local Scene = {}

---A raycast: the first body that a line segment hits, or nil.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.CastOptions
---@return ms.Hit?
function Scene:cast_ray(x, y, to_x, to_y, options) end

---A shape cast: the first body that a shape would hit if it moved along a line segment, or nil.
---@param shape ms.Shape It must include its size or points.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.CastOptions
---@return ms.Hit?
function Scene:cast_shape(shape, x, y, to_x, to_y, options) end

---The entities whose bodies contain a point, oldest first.
---@param x number
---@param y number
---@param options? ms.CastOptions
---@return any[]
function Scene:bodies_at(x, y, options) end

---A layer that is added to a scene. Layers are drawn by `z`, then in the order added. The scene's own layer is at 0.
---@class ms.Layer: ms.LayerBase
---@field parallax number Sets `parallax_x` and `parallax_y`, and reads `parallax_x`.
---@field parallax_x number The fraction of the scene camera's movement that it follows. Default 0, fixed to the screen; 1 moves with the world.
---@field parallax_y number Default 0.
---@field source ms.LayerBase? The scene or another of its layers, whose entities this layer also draws, for a split screen or a minimap.
---@field without ms.Entity[]? Up to 1,000 entities of its `source` that it leaves out, with their descendants.

---`x` and `y` are the point at the centre of the view. Modifiers and velocity move it like any entity.
---@class ms.Camera: ms.Entity
---@field zoom number An alias of `scale`. 2 shows things twice as large.
---@field bounds number[]? `{ x, y, width, height }`. The view stays inside this area, or is centred on it if the view is larger.
---@field smoothing number For `follow` and `aim`: the seconds in which it covers 63% of the distance. Default 0.
---@field max_speed_x number? For `follow` and `aim`, in pixels per second.
---@field max_speed_y number? For `follow` and `aim`, in pixels per second.
---@field max_zoom_speed number? For `aim`: the maximum change of `zoom` per second.
---@field dead_zone_width number The width of a box at the view's centre, in which the target can move without moving the camera.
---@field dead_zone_height number Default 0.
---@field offset_x number Added to the target's position.
---@field offset_y number Added to the target's position.
local Camera = {}

---Keeps an entity centred in the view, until the entity is destroyed or `follow` is called with nil.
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

---Moves towards a position or a zoom, subject to its smoothing and maximum speeds. Giving a position ends `follow`.
---@param goal ms.AimOptions
function Camera:aim(goal) end

---@class ms.AimOptions
---@field x? number
---@field y? number
---@field zoom? number

---Shakes the view, with decaying strength. It affects neither `x` and `y` nor pointer coordinates.
---@param amount number In pixels.
---@param seconds? number Default 0.3.
function Camera:shake(amount, seconds) end

---The x, y, width and height of the visible area, ignoring rotation.
---@return number, number, number, number
function Camera:visible_area() end

---Converts the window's physical pixels to its layer's coordinates.
---@param x number
---@param y number
---@return number, number
function Camera:window_to_scene(x, y) end

---Converts its layer's coordinates to the window's physical pixels.
---@param x number
---@param y number
---@return number, number
function Camera:scene_to_window(x, y) end

---Converts view coordinates to its layer's coordinates. The view has the layer's size, and ignores the camera.
---@param x number
---@param y number
---@return number, number
function Camera:view_to_scene(x, y) end

---Converts its layer's coordinates to view coordinates, for example to position a marker in the `hud`.
---@param x number
---@param y number
---@return number, number
function Camera:scene_to_view(x, y) end

-- # Drawing

---Immediate-mode drawing methods. A `draw` handler receives a brush, and `image:brush()` returns one. A handler's brush
---is reset for each call, draws in the entity's local space, and is valid only during that call.
---@class ms.Brush
---@field color ms.Color Default white.
---@field filled boolean False draws outlines. Default true.
---@field thickness number The width of lines and outlines. Default 1.
---@field erases boolean Only on an image: shapes erase pixels. Default false.
---@field font ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size number? Default: the font's `size`, or 16.
local Brush = {}

---Draws a rectangle with its top left at `x`, `y`.
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius? number The corner radius. Default 0.
function Brush:rect(x, y, width, height, radius) end

---Draws a circle centred on `x`, `y`.
---@param x number
---@param y number
---@param radius number
function Brush:circle(x, y, radius) end

---Draws an ellipse centred on `x`, `y`.
---@param x number
---@param y number
---@param radius_x number
---@param radius_y number
function Brush:ellipse(x, y, radius_x, radius_y) end

---Draws a line through 2 to 10,000 points.
---@param points number[][]|number A list of `{ x, y }`, or the first number of `x1, y1, x2, y2, ...`.
---@param ... number The other coordinates.
function Brush:line(points, ...) end

---Draws a polygon of 3 to 1000 points.
---@param points number[][]|number A list of `{ x, y }`, or the first number of `x1, y1, x2, y2, ...`.
---@param ... number The other coordinates.
function Brush:polygon(points, ...) end

---Draws an image with its top left at `x`, `y`, tinted by `color`. Only in a `draw` handler.
---@param image ms.Image
---@param x number
---@param y number
---@param width? number Default: the image's.
---@param height? number Default: the image's.
---@param frame? integer Default 1.
function Brush:image(image, x, y, width, height, frame) end

---Draws text with its top left at `x`, `y`. Only in a `draw` handler.
---@param text ms.Words
---@param x number
---@param y number
function Brush:text(text, x, y) end

---Triangles in its local space. Its `color` multiplies the vertex colours. Pointer hit tests and collisions use the
---triangles.
---@class ms.Mesh: ms.Entity
---@field vertices ms.Vertex[] Up to 65,536. Reading returns a copy.
---@field triangles integer[]? The index list: three vertex indices per triangle, counted from 1. Default: every three consecutive vertices. Reading returns a copy.
---@field image ms.Image? The texture. Without one, only the colours are drawn.
---@field frame integer From 1.
local Mesh = {}

---Moves one vertex. All the moves in a tick are applied in one update.
---@param index integer From 1.
---@param x number
---@param y number
function Mesh:move_vertex(index, x, y) end

---`{ x, y, u, v }`. The texture coordinates `u` and `v` run from 0 to 1 across the image's frame, and default to 0.
---@class ms.Vertex
---@field [integer] number
---@field color? ms.Color Default white.

---A render target. It draws its children into a texture that covers `width` by `height`, and draws that like a sprite.
---Its `color`, `alpha`, `blend` and `effect` apply to the combined result.
---@class ms.Canvas: ms.Entity
---@field background ms.Color The colour that the texture is cleared to in each frame. Default: transparent.
---@field resolution number? Texels per unit of the canvas, from 0.001 to 16. Default: window pixels per view unit.
---@field filter ms.Filter The texture filter. Default `"linear"`.
---@field trail number How many seconds earlier contents take to fade out. From 0, the default, to 5.

---A light, in the entity's `color`. It shines on its layer and on all that is behind that, and has no size.
---@class ms.Light: ms.Entity
---@field radius number How far it reaches. Default 200.
---@field intensity number Its brightness at the centre, from 0 to 100. Default 1.
---@field falloff number How quickly it fades towards the radius, from 0, a flat disc, to 100. Default 2.
---@field cone number The full angle of its beam in degrees, around the direction of its `rotation`. Default 360.
---@field shadows boolean Whether bodies and solid tiles block it. Default true.
---@field softness number The radius of its source, which blurs its shadows. 0 makes them sharp. Default 4.
---@field elevation number Its height above the picture, for normal maps. A lower light brings out more relief. Default 32.

-- # Physics

---A collision shape in an entity's local space. Omitted keys are taken from the entity.
---@class ms.Shape
---@field shape? ms.ShapeKind Default: a polygon given `points`, a circle given `radius`, a box given `width` or `height`, or else the entity's own shape.
---@field x? number An offset from the centre of the entity's box. With `points`, it is added to each point.
---@field y? number Default 0.
---@field width? number
---@field height? number
---@field radius? number Gives a `width` and `height` of twice this.
---@field points? number[][] From 3 to 256 `{ x, y }` for a polygon, and from 2 to 10,000 for a chain.

---@alias ms.ShapeKind
---| "box" # A rectangle.
---| "circle" # Its diameter is the shorter of the width and the height.
---| "capsule" # A box whose shorter sides are half circles.
---| "polygon" # It may be concave, but may not intersect itself.
---| "chain" # A polyline, with no interior.

---@alias ms.BodyType
---| "dynamic" # Gravity, contacts and joints move it.
---| "kinematic" # It follows its entity, and pushes what is in its way.
---| "fixed" # A static body, which the simulation does not move.
---| "character" # A character controller: an axis-aligned box that moves by its velocity and gravity until it is blocked.

---What `body` is set to.
---@class ms.BodyOptions: ms.Shape
---@field shapes? ms.Shape[] Up to 64, instead of a single shape.
---@field tiles? string|string[] For a tilemap: the map layers that are solid. The type is then `"fixed"` by default.
---@field type? ms.BodyType Default `"dynamic"`.
---@field density? number Default 1, at which a square of 32 by 32 pixels has a mass of 1.
---@field mass? number An alternative to `density`.
---@field friction? number From 0 to 100. Default 0.5.
---@field bounce? number Restitution, from 0, the default, to 1.
---@field sensor? boolean A trigger, which reports contacts but blocks nothing. Default false.
---@field one_way? boolean A one-way platform, solid only from above. Default false.
---@field layer? string Its collision layer. Any name; a game may use 32. Default `"default"`.
---@field mask? string|string[] The collision layers that it interacts with. Default: all.
---@field gravity_scale? number Default 1.
---@field damping? number Slows its movement. Default 0.
---@field angular_damping? number Slows its rotation. Default 0.
---@field fixed_rotation? boolean Contacts and impulses do not rotate it. Default false.
---@field bullet? boolean Continuous collision detection against dynamic bodies, for small, fast objects. Default false.
---@field max_slope? number The steepest slope that a character treats as floor, from 0 to 80 degrees. Default 50.
---@field step_height? number The highest step that a character walks up. Default 4.
---@field top_down? boolean For a character that is seen from above: it has no gravity and no floor, slides along every wall alike, and may be round. Default false.
---@field casts_shadow? boolean Whether it blocks light. A sensor or a one-way body never does. Default true.

---What reading `body` returns. Its position and velocities are its entity's. Setting a field to nil restores its
---default.
---@class ms.Body
---@field type ms.BodyType? See `ms.BodyOptions`.
---@field density number? See `ms.BodyOptions`.
---@field mass number? See `ms.BodyOptions`. Reading returns its actual mass.
---@field friction number? See `ms.BodyOptions`.
---@field bounce number? See `ms.BodyOptions`.
---@field sensor boolean? See `ms.BodyOptions`.
---@field one_way boolean? See `ms.BodyOptions`.
---@field layer string? See `ms.BodyOptions`.
---@field mask string|string[]|nil See `ms.BodyOptions`. Reading returns a new list.
---@field gravity_scale number? See `ms.BodyOptions`.
---@field damping number? See `ms.BodyOptions`.
---@field angular_damping number? See `ms.BodyOptions`.
---@field fixed_rotation boolean? See `ms.BodyOptions`.
---@field bullet boolean? See `ms.BodyOptions`.
---@field max_slope number? See `ms.BodyOptions`.
---@field step_height number? See `ms.BodyOptions`.
---@field top_down boolean? See `ms.BodyOptions`.
---@field casts_shadow boolean? See `ms.BodyOptions`.
---@field on_floor boolean? Read-only. Whether a character stood on something after the last physics step.
---@field floor ms.Entity? Read-only. The entity that it stood on.
---@field wall integer? Read-only. -1 if a wall stopped it on its left, and 1 on its right.
---@field on_ceiling boolean? Read-only. Whether something stopped it from above.
local Body = {}

---Changes its velocity at once, by the impulse divided by its mass.
---@param x number
---@param y number
---@param at_x? number The point of application, in scene coordinates. Default: the centre of mass.
---@param at_y? number
function Body:apply_impulse(x, y, at_x, at_y) end

---Applies a force for the duration of this tick. Call it in every tick while the force lasts.
---@param x number
---@param y number
---@param at_x? number The point of application, in scene coordinates. Default: the centre of mass.
---@param at_y? number
function Body:apply_force(x, y, at_x, at_y) end

---Applies a clockwise torque for the duration of this tick.
---@param torque number A force times a distance in pixels.
function Body:apply_torque(torque) end

---Lets a character fall through the one-way platform that it stands on.
function Body:drop_through() end

---@class ms.CastOptions
---@field mask? string|string[] The collision layers to test. Default: all.
---@field ignore? ms.Entity An entity whose body is skipped.
---@field sensors? boolean Whether to include sensors. Default false.

---Where a cast hit a body, in scene coordinates. The normal points out of that body.
---@alias ms.Hit { entity: any, x: number, y: number, normal_x: number, normal_y: number, distance: number }

---The normal points from the other body towards the entity that receives the event. With a sensor, the normal and the
---impulse are 0.
---@alias ms.Contact { x: number, y: number, normal_x: number, normal_y: number, impulse: number }

---A joint is active while it is in the scene, and is destroyed with either body. Its `x` and `y` are the point at which
---it connects them, and a prismatic joint slides along its `rotation`.
---@class ms.Joint: ms.Entity
---@field type ms.JointType Default `"revolute"`.
---@field a ms.Entity An entity with a body. Required.
---@field b ms.Entity? A second entity with a body. Without it, `a` is attached to a point in the scene, which you move by moving the joint.
---@field a_x number For a distance, rope or spring joint: its anchor point on `a`, in the local space of `a`. Default 0.
---@field a_y number Default 0.
---@field b_x number The same for `b`.
---@field b_y number Default 0.
---@field length number? For a distance, rope or spring joint. Default: the initial distance between its anchor points.
---@field lower number? The lower limit: degrees from -180 to 180 for a revolute joint, and pixels for a prismatic one.
---@field upper number? The upper limit.
---@field motor_speed number? The speed of `a` relative to `b`, in degrees or pixels per second. Nil, the default, means no motor.
---@field motor_force number? The maximum force or torque of a motor, or of a spring, distance or mouse joint. Default: no limit.
---@field frequency number For a spring or mouse joint: oscillations per second. Default 4.
---@field damping number For a spring or mouse joint: the damping ratio. 0 oscillates for ever, and 1 does not overshoot. Default 0.5.
---@field collide boolean Whether its two bodies still collide with each other. Default false.

---@alias ms.JointType
---| "revolute" # A hinge.
---| "prismatic" # A slider along one axis.
---| "weld" # A rigid connection.
---| "distance" # A rod of fixed length.
---| "rope" # A maximum distance.
---| "spring" # A spring with a rest length.
---| "mouse" # Pulls a point of `a` towards the joint.

-- # Widgets

---What every widget has. `width` and `height` each fit its content until a script sets them.
---@class ms.Widget: ms.Entity
---@field enabled boolean False dims it and the widgets inside it, and they ignore input. Default true.
---@field focusable boolean False stops it and the widgets inside it from taking the focus. Default true.
---@field focused boolean Whether it has the keyboard and gamepad focus. At most one widget in a scene has.
---@field theme ms.Theme? Overrides fields of `ms.theme`, for it and the widgets inside it. Reading returns a copy.
---@field grow number Its share of the room that is left over in its row or column. It also gives up room that is lacking. Default 0.
---@field tooltip ms.Words Shown when the pointer or the focus has rested on it for half a second.
---@field on_drop fun(self: any, payload: any, source: any)? A handler for the event `drop`. A widget that has one takes drops.
---@field accepts string|string[]|fun(self: any, payload: any): boolean? Which drops it takes: kinds, or a test. Default: all.

---An image, or one frame of a sheet with a tint.
---@class ms.Picture
---@field image ms.Image
---@field frame? integer Default 1.
---@field color? ms.Color

---A look for each state of a widget. `pressed` falls back on `hover`, and the others on `normal`.
---@class ms.StateLooks
---@field normal ms.Color|ms.Image|ms.Picture
---@field hover? ms.Color|ms.Image|ms.Picture Also while it has the focus.
---@field pressed? ms.Color|ms.Image|ms.Picture
---@field disabled? ms.Color|ms.Image|ms.Picture Without one, it is dimmed.

---An image is stretched over its part, as a nine-slice if it has `borders`.
---@alias ms.Look ms.Color|ms.Image|ms.Picture|ms.StateLooks

---An image that keeps its size.
---@alias ms.Icon ms.Image|ms.Picture|ms.StateLooks

---`"auto"` follows the language.
---@alias ms.TextDirection "auto"|"ltr"|"rtl"

---@class ms.Theme
---@field font? ms.Font|ms.LoadedFont Default `"sans"`.
---@field font_size? number Default 18.
---@field text? ms.Color|ms.StateLooks Labels.
---@field muted? ms.Color|ms.StateLooks Placeholders, and the knob of a toggle that is off.
---@field selection? ms.Color|ms.StateLooks Behind selected text.
---@field panel? ms.Look The background of a container with `panel`, and of a stick.
---@field surface? ms.Look An idle control.
---@field hover? ms.Look A hovered or focused control.
---@field pressed? ms.Look A pressed control.
---@field disabled? ms.Look A disabled control. Default: `surface`, dimmed.
---@field selected? ms.Look The chosen tab. Default: `hover`, underlined.
---@field track? ms.Look The empty part of a slider, bar or toggle.
---@field field? ms.Look The background of a text field or a slot. Default: `track`.
---@field accent? ms.Look The filled part of a slider, bar or toggle, and as a colour the caret.
---@field focus? ms.Look The focus ring.
---@field popup? ms.Look The background of a tooltip or of a drop-down's list. Default: `panel`.
---@field scroll_bar? ms.Look Default: `muted`.
---@field knob? ms.Look A slider's. An image keeps its size. Default: `text`.
---@field check_on? ms.Icon Takes the place of a toggle's switch.
---@field check_off? ms.Icon
---@field arrow? ms.Icon A drop-down's.
---@field art_scale? number Enlarges icons, and the borders of nine-slices. Default 1.
---@field radius? number The corner radius. Default 8.
---@field padding? number The space around a label. Default 12.
---@field gap? number The space between a container's children. Default 10.
---@field direction? ms.TextDirection Right to left mirrors the widgets. Default `"auto"`.

---Text in the theme's font and colour. It wraps at the width that its container or a script gives it.
---@class ms.Label: ms.Widget
---@field text ms.Words
---@field align ms.LabelAlign Default `"start"`.

---@alias ms.LabelAlign "start"|"center"|"end"

---A button.
---@class ms.Button: ms.Widget
---@field text ms.Words Its label.
---@field icon ms.Icon? Shown before the label.
---@field payload any With one, the button can be dragged to a widget that takes drops.
---@field on_click fun(self: any)? A handler for the event `click`.

---An on/off switch.
---@class ms.Toggle: ms.Widget
---@field text ms.Words Its label.
---@field value boolean Default false.
---@field on_change fun(self: any, value: boolean)? A handler for the event `change`.

---A bar that shows a number.
---@class ms.ProgressBar: ms.Widget
---@field text ms.Words Its label.
---@field value number Reading returns it clamped between `min` and `max`. Default: `min`.
---@field min number Default 0.
---@field max number Default 1.

---A slider, with which the player sets a number.
---@class ms.Slider: ms.ProgressBar
---@field step number? Values that the player sets snap to multiples of this from `min`. Without it, a key press moves a twentieth of the range.
---@field on_change fun(self: any, value: number)? A handler for the event `change`.

---A text input.
---@class ms.TextField: ms.Widget
---@field value string Default `""`. Setting it clears the selection and the undo history.
---@field placeholder ms.Words Shown while it is empty.
---@field max_length number The maximum number of characters that the player may type, up to 10,000. Default 200.
---@field lines integer How many lines high it is. With more than 1, the default, text wraps, and Enter starts a line.
---@field selected_text string Read-only.
---@field on_change fun(self: any, value: string)? A handler for the event `change`.
---@field on_submit fun(self: any, value: string)? A handler for the event `submit`.
local TextField = {}

---Selects characters, counted from 1. With `last` before `first`, it puts the caret before `first`.
---@param first? integer Default 1.
---@param last? integer Default: the last.
function TextField:select(first, last) end

---@class ms.Option
---@field text ms.Words
---@field value? string|number|boolean Default: the text, or for a phrase the option's place in the list.

---A choice from a list that opens over the other widgets.
---@class ms.DropDown: ms.Widget
---@field text ms.Words Its label.
---@field options (ms.Words|ms.Option)[]? Reading returns a copy.
---@field value string|number|boolean The chosen option's value. Default: the first one's.
---@field is_open boolean Read-only.
---@field on_change fun(self: any, value: any)? A handler for the event `change`.

---A bar of titles, and beneath it one of its children, which are its pages. It sets their `visible`.
---@class ms.Tabs: ms.Widget
---@field titles ms.Words[]? Reading returns a copy.
---@field value integer The page that is shown. Default 1.
---@field gap number? The space under the bar. Default: the theme's.
---@field padding number? See `ms.Container`.
---@field panel boolean Draws a background. Default false.
---@field on_change fun(self: any, value: integer)? A handler for the event `change`.

---Shows `items[key]`. Dragging it to another slot swaps the two entries, or stacks them.
---@class ms.Slot: ms.Widget
---@field items table? The game's own table, which is read and changed in place.
---@field key integer|string Default 1.
---@field catalog table? By an item or its `id`: the `icon`, `text`, `tooltip`, `kind` and `stack` that the item itself lacks.
---@field item any Read-only.
---@field icon ms.Icon? Shown faintly while it is empty.
---@field on_click fun(self: any, item: any, key: any)? A handler for the event `click`.
---@field on_change fun(self: any, item: any, key: any)? A handler for the event `change`.

---A grid of slots for the keys 1 to `size`. Their events come from the inventory.
---@class ms.Inventory: ms.Widget
---@field items table? See `ms.Slot`.
---@field catalog table? See `ms.Slot`.
---@field size integer Up to 10,000. Default 0.
---@field columns integer Default 5.
---@field gap number? See `ms.Container`.
---@field padding number? See `ms.Container`.
---@field panel boolean Draws a background. Default false.
---@field on_click fun(self: any, item: any, key: integer)? A handler for the event `click`.
---@field on_change fun(self: any, item: any, key: integer)? A handler for the event `change`.

---What rows, columns and lists share. The array part of the constructor's table becomes the children.
---@class ms.Container: ms.Widget
---@field gap number? The space between its children. Default: the theme's.
---@field padding number? The space around its children. Default 0, or with `panel` one and a half times the theme's.
---@field align ms.CrossAlign Cross-axis alignment. Default: `"center"` in a row, and otherwise `"stretch"`.
---@field justify ms.Justify Where the children go along the main axis if none grows. Default `"center"`, or `"start"` in a list and with `wrap`.
---@field wrap boolean Lays out the children side by side, in as many lines as its width needs. Default false.
---@field columns integer? Makes it a grid, with this many children in each line.
---@field panel boolean Draws a background. Default false.

---@alias ms.Justify "start"|"center"|"end"|"space_between"

---`"stretch"` resizes the widgets whose size on the cross axis no script has set, and centres the other children.
---@alias ms.CrossAlign "start"|"center"|"end"|"stretch"

---Lays out its children from left to right.
---@class ms.Row: ms.Container

---Lays out its children from top to bottom.
---@class ms.Column: ms.Container

---A container that scrolls with the mouse wheel, by dragging, by keys, and to keep the focused widget in view.
---@class ms.List: ms.Container
---@field scroll number The scroll offset, in pixels from its start.
---@field horizontal boolean It is a row, and scrolls sideways. Default false.

---An on-screen stick, which acts as a gamepad's stick while a finger or the mouse holds it.
---@class ms.Stick: ms.Widget
---@field side ms.Side Which gamepad stick it acts as. Default `"left"`.
---@field tilt_x number Read-only. From -1 to 1.
---@field tilt_y number Read-only. From -1 to 1.

---@alias ms.Side "left"|"right"

---An on-screen button, which holds down a key or a gamepad button while a finger or the mouse presses it.
---@class ms.TouchButton: ms.Widget
---@field text ms.Words Its label.
---@field control ms.Control Default `"pad_south"`.

---`start` is left and `end` is right, unless the widgets are mirrored.
---@alias ms.Pin "top_start"|"top_end"|"start"|"end"|"bottom_start"|"bottom_end"|"top_left"|"top"|"top_right"|"left"|"center"|"right"|"bottom_left"|"bottom"|"bottom_right"

-- # Maps

---@class ms.TilesetOptions
---@field filter? ms.Filter Default `"linear"`.
---@field normal_maps? string A suffix, such as `"_normal"`. An image `rock.png` then has the normal map `rock_normal.png`, if that exists.

---@class ms.MapOptions: ms.TilesetOptions
---@field level? string For a `.ldtk` or a `.world` file: the level's name. Default: the first.

---What `load.tileset` returns.
---@class ms.Tileset
---@field tile_width integer The width of a cell.
---@field tile_height integer The height of a cell.
---@field properties table<string, any> Its custom properties.
---@field loaded boolean Whether it is in memory now.
local Tileset = {}

---A tile's class, custom properties and image.
---@param id integer
---@return ms.Tile
function Tileset:tile(id) end

---The names of its terrains.
---@return string[]
function Tileset:terrains() end

---`image` is for a sprite, and has the frames of the tile's animation. It is loaded when it is first read.
---@alias ms.Tile { type: string, properties: table<string, any>, image: ms.Image? }

---What `load.tilemap` returns: the map as it is in the file. The tables that it returns are copies.
---@class ms.Map
---@field width integer In pixels.
---@field height integer In pixels.
---@field columns integer Cells across.
---@field rows integer Cells down.
---@field tile_width integer The width of a cell.
---@field tile_height integer The height of a cell.
---@field type string Its class in Tiled.
---@field background string? As `"#rrggbbaa"`. It is not drawn.
---@field properties table<string, any> The map's custom properties, or the level's fields.
---@field level string? Its name, if it is a level of a project or a world.
---@field world_x number? Where its left edge is in that world.
---@field world_y number? Where its top edge is.
---@field loaded boolean Whether it is in memory now.
local Map = {}

---Its layers from the bottom up, each group before its members.
---@return ms.MapLayer[]
function Map:layers() end

---The objects of one layer, or of all.
---@param layer? string
---@return ms.MapObject[]
function Map:objects(layer) end

---The object with this id. For an LDtk entity that is in another level, nil and the name of that level.
---@param id integer|string
---@return ms.MapObject?, string?
function Map:object(id) end

---A tile's class, custom properties and image.
---@param id integer A global tile id, as `get_tile` returns.
---@return ms.Tile
function Map:tile(id) end

---The names of the terrains of its tilesets.
---@return string[]
function Map:terrains() end

---Every level of its project or world.
---@return ms.MapLevel[]
function Map:levels() end

---The levels that touch this one, each with a `direction`.
---@return ms.MapLevel[]
function Map:neighbours() end

---The neighbour that holds a point of this level's pixels, and the point in that level. Nil if there is none.
---@param x number
---@param y number
---@return string? level, number x, number y
function Map:level_at(x, y) end

---`direction` is `"north"`, `"northeast"` and so on, or `"above"`, `"below"` or `"overlap"`.
---@alias ms.MapLevel { name: string, x: number, y: number, width: number, height: number, depth: integer, world: string?, direction: string? }

---`kind` is `"tiles"`, `"values"`, `"objects"`, `"image"` or `"group"`, and `type` is its class in Tiled. `path` includes
---the names of its groups, as in `"/cave/ground"`, and distinguishes layers that share a name. LDtk's layers have their own
---`columns` and `rows`, and an IntGrid layer has its `values` by name.
---@alias ms.MapLayer { name: string, path: string, kind: string, type: string, visible: boolean, properties: table<string, any>, columns: integer?, rows: integer?, values: table<string, integer>? }

---`type` is its class in Tiled, or its identifier in LDtk. `x` and `y` are the position of its anchor, in the map's pixels.
---@alias ms.MapObject { id: integer|string, name: string, type: string, layer: string, shape: string, x: number, y: number, width: number, height: number, anchor_x: number, anchor_y: number, rotation: number, flip_x: boolean, flip_y: boolean, alpha: number, visible: boolean, points: number[][]?, text: string?, tile: integer?, tags: string[]?, properties: table<string, any> }

---What tilemaps and grids share. Columns and rows count from 0, and points are in scene coordinates.
---@class ms.CellMap: ms.Entity
---@field columns integer? Cells across. Read-only for a loaded map.
---@field rows integer? Cells down. Read-only for a loaded map.
local CellMap = {}

---The column and row at a point.
---@param x number
---@param y number
---@param layer? string For a layer that has an offset or a grid of its own.
---@return integer, integer
function CellMap:to_cell(x, y, layer) end

---The centre of a cell.
---@param column integer
---@param row integer
---@param layer? string For a layer that has an offset or a grid of its own.
---@return number, number
function CellMap:from_cell(column, row, layer) end

---A cheapest path as a list of `{ x, y }` that begins at the start, or nil if there is none; and whether it reaches the
---goal.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.FindPathOptions
---@return number[][]?, boolean
function CellMap:find_path(x, y, to_x, to_y, options) end

---The way to one goal from everywhere, for a crowd to follow. It does not change when the map does.
---@param x number
---@param y number
---@param options? ms.FlowOptions
---@return ms.FlowField
function CellMap:flow_field(x, y, options) end

---Whether a point's cell is blocked, or is outside the map.
---@param x number
---@param y number
---@param options? ms.SightOptions
---@return boolean
function CellMap:is_solid(x, y, options) end

---Whether no solid cell lies between two points. Their own cells do not count.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param options? ms.SightOptions
---@return boolean
function CellMap:can_see(x, y, to_x, to_y, options) end

---The cells that can be seen from a point, walls included, as a list of `{ column, row }`.
---@param x number
---@param y number
---@param range number
---@param options? ms.SightOptions
---@return integer[][]
function CellMap:field_of_view(x, y, range, options) end

---A tile's id, or the name of a terrain, of a class of tiles or of an IntGrid value.
---@alias ms.TileSelector integer|string

---@class ms.SightOptions
---@field layers? string|string[] The solid layers. Default: those of the tilemap's body.
---@field solid? ms.TileSelector|ms.TileSelector[] Which tiles are solid there. Default: the tilemap's `solid`, or for sight its `opaque`.
---@field cells? boolean True makes points columns and rows, and lengths numbers of cells. Default false.

---@class ms.WalkOptions: ms.SightOptions
---@field costs? table<ms.TileSelector, number|false> The cost of crossing a tile, from 0.01 to 600, or false to block it. Other cells cost 1.
---@field diagonals? boolean Whether it may step diagonally. It never cuts a solid corner. Default true.
---@field radius? number Half the width of the body that walks. Default 0.

---@class ms.FindPathOptions: ms.WalkOptions
---@field smooth? boolean True keeps only the corners, with straight lines between them. Default: true with a `radius` and diagonals, unless `cells` is set.
---@field closest? boolean True leads as near as it can to a goal that cannot be reached. Default false.

---@class ms.FlowOptions: ms.WalkOptions
---@field range? number The longest way that it covers. Default: the whole map.

---What `flow_field` returns.
---@class ms.FlowField
local FlowField = {}

---The direction to go from a point, with a length of 1. It is 0, 0 at the goal, and where there is no way.
---@param x number
---@param y number
---@return number, number
function FlowField:direction(x, y) end

---The length of the way from a point's cell to the goal's, weighted by the costs, or nil if there is none.
---@param x number
---@param y number
---@return number?
function FlowField:distance(x, y) end

---Draws a loaded map, or one that is made from `tiles` and a size. Its constructor also takes `cells`, which are rows as
---for `set_tiles` or a table of those by layer, and their `legend`. Its anchor defaults to 0.5, like any entity's.
---@class ms.Tilemap: ms.CellMap
---@field map ms.Map? Setting another map discards the changed cells.
---@field tiles ms.Image|ms.Tileset|nil For a map from code: a sheet, whose frames are the tiles, or a tileset.
---@field tile_width number? The width of a cell. Default: that of a tile. Read-only for a loaded map.
---@field tile_height number? The height of a cell. Default: that of a tile. Read-only for a loaded map.
---@field layers string[]? The names of its layers, from the bottom up. Default `{ "tiles" }`. Read-only for a loaded map.
---@field terrains table<string, ms.SheetTerrain|integer>? By name: where a terrain's tiles are on the sheet, or just the first. Read-only for a loaded map.
---@field solid ms.TileSelector|ms.TileSelector[]|nil Which tiles of a solid layer are solid. Default: all.
---@field opaque ms.TileSelector|ms.TileSelector[]|nil Which tiles of a solid layer block light and sight. Default: the solid ones.
---@field sorted string|string[]|nil With `sort = "y"`: the layers whose tiles sort with its children. Default: its tile objects and tall tiles.
---@field layer string? Draws only this layer or group. Default: all.
local Tilemap = {}

---@class ms.SheetTerrain
---@field first? integer The id of its top left tile. Default 1.
---@field layout? ms.TerrainLayout|(integer|false)[] A named layout, or the mask of each tile in turn. Default `"godot"`.

---@alias ms.TerrainLayout
---| "godot" # 12 by 4 tiles, as in Godot's "3x3 minimal" template.
---| "ascending" # 47 tiles in the order of their masks.

---A cell's tile id, or 0 for none, and whether the tile is flipped in x, in y and diagonally. On an IntGrid layer, its value.
---@param layer string
---@param column integer
---@param row integer
---@return integer, boolean, boolean, boolean
function Tilemap:get_tile(layer, column, row) end

---The name of the terrain that a cell mostly shows, or of its IntGrid value.
---@param layer string
---@param column integer
---@param row integer
---@return string?
function Tilemap:get_terrain(layer, column, row) end

---Changes a cell, for this entity only.
---@param layer string
---@param column integer
---@param row integer
---@param id integer|string|false A tile's id, or 0 for none. A terrain's name paints that terrain, and false erases it.
---@param flips? ms.TileFlips
function Tilemap:set_tile(layer, column, row, id, flips) end

---@class ms.TileFlips
---@field flip_x? boolean
---@field flip_y? boolean
---@field flip_diagonal? boolean

---Sets every cell of a rectangle, or of the whole layer.
---@param layer string
---@param id integer|string|false As for `set_tile`.
---@param column? integer
---@param row? integer
---@param width? integer
---@param height? integer
function Tilemap:fill(layer, id, column, row, width, height) end

---Sets many cells from rows of text or of numbers.
---@param layer string
---@param rows string|(string|any[])[] A block of text, or a list of strings or of lists.
---@param options? ms.RowsOptions
function Tilemap:set_tiles(layer, rows, options) end

---@class ms.RowsOptions
---@field column? integer Where the rows start. Default 0.
---@field row? integer Default 0.
---@field legend? table<any, any> What each letter or value stands for. Otherwise a digit or a number stands for itself, and a space leaves its cell alone.

---Creates a child for each object whose `type` is a key of `makers`, and returns them. The tilemap stops drawing those
---objects.
---@param makers table<string, any> A factory for each type: a class, or a function that receives the object. Its `x` and `y` are then its centre in the tilemap's local space.
---@param options? string|ms.SpawnOptions A string is the `layer`.
---@return any[]
function Tilemap:spawn(makers, options) end

---@class ms.SpawnOptions
---@field layer? string Default: every object layer.
---@field fields? boolean True gives an object's properties to the class's fields of the same names, with references as entities. Default false.
---@field anchored? boolean True spawns at each object's own anchor or pivot, and not at its centre. Default false.

---A cost for each cell, to find paths over. It is not drawn, and its anchor defaults to 0. Its constructor also takes
---`cells`, which are rows as for `set_costs`, and their `legend`.
---@class ms.Grid: ms.CellMap
---@field cell_size number The side of a cell. Default 1.
local Grid = {}

---A cell's cost, which is 1 until it is set. It is false for a blocked cell, and outside the grid.
---@param column integer
---@param row integer
---@return number|false
function Grid:get_cost(column, row) end

---Changes a cell's cost.
---@param column integer
---@param row integer
---@param cost number|false From 0.01 to 600. False, 0 or `math.huge` blocks it.
function Grid:set_cost(column, row, cost) end

---Sets the cost of every cell of a rectangle, or of the whole grid.
---@param cost number|false
---@param column? integer
---@param row? integer
---@param width? integer
---@param height? integer
function Grid:fill(cost, column, row, width, height) end

---Sets many costs from rows of text or of numbers.
---@param rows string|(string|any[])[]
---@param options? ms.RowsOptions
function Grid:set_costs(rows, options) end

-- # Particles

---A particle emitter. A range is one number, or `{ min, max }` for a random value per particle. `width` and `height`
---are the size of a particle.
---@class ms.Particles: ms.Entity
---@field image ms.Image? A sheet's frames play once over a particle's lifetime. Default: an 8-pixel dot.
---@field count integer Read-only. The number of live particles.
---@field emitting boolean False stops continuous emission, but not bursts. Default true.
---@field rate number Particles per second. Default 50.
---@field limit number The maximum number of live particles. Default 10,000.
---@field shape ms.EmitterShape The emission area. Default `"point"`.
---@field area_width number The width of the emission area. Default 0.
---@field area_height number The height of the emission area. Default 0.
---@field lifetime number|number[] A range, in seconds. Default 1.
---@field speed number|number[] A range, in pixels per second. Default 100.
---@field direction number Degrees clockwise from the right. Default -90, which is up.
---@field spread number The full angle of the cone around `direction`. Default 360.
---@field gravity_x number Pixels per second squared.
---@field gravity_y number Pixels per second squared.
---@field radial_acceleration number Acceleration away from where the emitter was when it emitted the particle.
---@field drag number Damping: at 1, a particle loses about 63% of its speed in a second. Default 0.
---@field start_rotation number|number[] A range, in degrees. Default 0.
---@field spin number|number[] A range, in degrees per second. Default 0.
---@field sizes number|number[] Up to 32 scale keyframes, evenly spaced over the lifetime. Default 1.
---@field size_variation number From 0 to 1: each particle is randomly smaller by up to this fraction. Default 0.
---@field colors string|ms.Color[] Up to 32 colour keyframes, evenly spaced over the lifetime. Default: white, fading out.
---@field attached boolean True moves particles with the emitter (local space). By default they are left behind.
local Particles = {}

---Emits `count` particles at once, when particles are next updated.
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

---Plays the sound, and returns its voice. A looping voice stops when its scene is disposed of.
---@param options? ms.PlayOptions
---@return ms.Voice
function Sound:play(options) end

---@class ms.PlayOptions
---@field volume? number From 0 to 1, the default.
---@field pitch? number The playback speed, from 0.05 to 8. Default 1.
---@field pan? number From -1 for left to 1 for right. Default 0.
---@field loop? boolean Default false, and true for `play_music`.
---@field loop_start? number The second that it goes back to when it loops. What comes before is an intro. Giving it turns `loop` on. Default 0.
---@field loop_end? number The second at which it goes back. Giving it turns `loop` on. Default: its end.
---@field position? number The second to start at. Default 0.
---@field from? ms.Entity The entity that it comes from, which decides its volume and pan, and pauses it.
---@field range? number With `from`: the distance at which it is no longer heard. Default: the width of the view.
---@field near? number With `from`: the distance within which it has its full volume. Default: an eighth of `range`.
---@field bus? string The bus (volume group) that it plays on. Any name. Default `"sound"`, and `"music"` for music.
---@field fade? number The fade-in time, in seconds. Default 0.
---@field on_finish? fun() Called when it has played to its end, but not when it is stopped.

---One playing instance of a sound.
---@class ms.Voice
---@field volume number From 0 to 1.
---@field pitch number From 0.05 to 8.
---@field pan number From -1 to 1.
---@field position number The playback position in seconds, which advances tick by tick. Setting it seeks.
---@field paused boolean Read-only.
---@field done boolean Read-only. It has finished or was stopped.
local Voice = {}

---Stops it, without calling `on_finish`.
---@param fade? number The fade-out time, in seconds. Default 0.
function Voice:stop(fade) end

---Pauses it until `resume`.
function Voice:pause() end

---Continues it after `pause`.
function Voice:resume() end

---`ms.audio`. Call these with a dot, not a colon.
---@class ms.Audio
local Audio = {}

---Plays music, replacing the current track, which fades out over `fade`. It loops, and continues across scene changes.
---If that track is already playing, it continues with the new volume, pitch and pan.
---@param music ms.Sound
---@param options? ms.PlayOptions
---@return ms.Voice
function Audio.play_music(music, options) end

---Stops the music that `play_music` started.
---@param fade? number The fade-out time, in seconds. Default 0.
function Audio.stop_music(fade) end

---Sets a bus's volume. `"master"` multiplies all the others.
---@param bus string
---@param volume number From 0 to 1.
function Audio.set_volume(bus, volume) end

---A bus's volume, which is 1 until it is set.
---@param bus string
---@return number
function Audio.volume(bus) end

---The bus of this name, to read and change its settings.
---@param name string
---@return ms.Bus
function Audio.bus(name) end

---A group of voices. Setting a field other than `volume` to nil restores its default.
---@class ms.Bus
---@field volume number From 0 to 1, the default.
---@field paused boolean True holds all its voices where they are. Default false.
---@field low_pass number? The cutoff of a filter that muffles it, from 20 to 20,000 Hz. Default: no filter.
---@field reverb number The share of its sound that is reverberation, from 0, the default, to 1.
---@field room_size number How long the reverberation lasts, from 0 to 1. Default 0.5.
---@field duck_under string? Another bus. While that one has a voice playing, this one is quieter.
---@field duck_volume number Its gain while it ducks, from 0 to 1. Default 0.3.
---@field duck_fade number The seconds that it takes to duck, and to come back. Default 0.25.

-- # Classes

---A built-in kind of entity, or a class that extends one. Calling it with a table of properties creates an entity.
---@class ms.Class
local Class = {}

---Creates a subclass. Each key declares a field with its default, or gives a property a new default. Define methods on
---the result; `init(self, properties)` and `update(self, dt)` are called if present. After a reload that changes `init`,
---`on_reload(self)` is called on each instance that play made.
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

---@class ms.GridClass: ms.Class
---@overload fun(properties?: ms.Grid|{}): ms.Grid

---@class ms.LightClass: ms.Class
---@overload fun(properties?: ms.Light|{}): ms.Light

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

---@class ms.LabelClass: ms.Class
---@overload fun(properties?: ms.Label|{}): ms.Label

---@class ms.DropDownClass: ms.Class
---@overload fun(properties?: ms.DropDown|{}): ms.DropDown

---@class ms.TabsClass: ms.Class
---@overload fun(properties?: ms.Tabs|{}): ms.Tabs

---@class ms.SlotClass: ms.Class
---@overload fun(properties?: ms.Slot|{}): ms.Slot

---@class ms.InventoryClass: ms.Class
---@overload fun(properties?: ms.Inventory|{}): ms.Inventory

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

---An immutable description of a change over time, such as a tween. `run` plays it, on any number of entities.
---@class ms.Modifier

---The options that every modifier's table accepts.
---@class ms.ModifierOptions
---@field delay? number Seconds to wait before it starts.
---@field on_start? fun(self: any) Called after the delay.
---@field on_finish? fun(self: any) Called when it finishes, but not when it is cancelled.

---The options that every modifier with a duration accepts.
---@class ms.LeafOptions: ms.ModifierOptions
---@field duration number In seconds. With 0 it completes at once.
---@field ease? ms.Ease|fun(t: number): number Default `"linear"`.
---@field overwrite? boolean True takes its properties away from the entity's older modifiers, when it is run. Default false.

---@alias ms.Ease "linear"|"quad_in"|"quad_out"|"quad_in_out"|"cubic_in"|"cubic_out"|"cubic_in_out"|"quart_in"|"quart_out"|"quart_in_out"|"quint_in"|"quint_out"|"quint_in_out"|"strong_in"|"strong_out"|"strong_in_out"|"sine_in"|"sine_out"|"sine_in_out"|"circular_in"|"circular_out"|"circular_in_out"|"exponential_in"|"exponential_out"|"exponential_in_out"|"back_in"|"back_out"|"back_in_out"|"elastic_in"|"elastic_out"|"elastic_in_out"|"bounce_in"|"bounce_out"|"bounce_in_out"

---Tweens properties to target values: any numeric property of the entity, `scale`, `color`, or a class's fields.
---@param options ms.ToOptions
---@return ms.Modifier
function ms.to(options) end

---@class ms.ToOptions: ms.LeafOptions
---@field from? table<string, any> Start values. Properties that are not listed start from their current value, each time that the modifier begins.
---@field [string] any

---Tweens numeric properties by relative amounts. It adds increments, so two of them on one property combine.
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
---@field height number The height of each arc.
---@field jumps? integer Default 1.
---@field from? { x: number?, y: number? } Default: where the entity is.

---Moves along straight segments, each of which takes time in proportion to its length. The easing restarts on each.
---@param options ms.PathOptions
---@return ms.Modifier
function ms.path(options) end

---@class ms.PathOptions: ms.LeafOptions
---@field points number[][] Two or more `{ x, y }`.
---@field duration? number In seconds.
---@field speed? number In pixels per second, in place of a duration.
---@field on_waypoint? fun(self: any, index: integer) Called at each point, including the first.

---Moves along a Bezier curve.
---@param options ms.BezierOptions
---@return ms.Modifier
function ms.bezier(options) end

---@class ms.BezierOptions: ms.LeafOptions
---@field points number[][] Three or four `{ x, y }`.

---Moves along a smooth curve through points, taking equal time for each segment.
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

---Plays modifiers one after another. Time left over from one carries into the next.
---@param steps ms.GroupOptions
---@return ms.Modifier
function ms.sequence(steps) end

---Plays modifiers together, until the last has ended. If two animate the same property, the later in the list wins.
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
---@field on_loop? fun(self: any, rounds: integer) Called after each iteration, including the last.

-- # Input

---`ms.input`. A `name` argument is an action's name, an `ms.Control`, or `"label:"` followed by what is printed on a
---key.
---@class ms.Input
local Input = {}

---Whether it is held now.
---@param name ms.Control|string
---@param pad? integer Only this gamepad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.down(name, pad) end

---Whether it was pressed in this tick, even if it has been released again.
---@param name ms.Control|string
---@param pad? integer Only this gamepad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.pressed(name, pad) end

---Whether it was released in this tick.
---@param name ms.Control|string
---@param pad? integer Only this gamepad, or with 0 only the keyboard and mouse.
---@return boolean
function Input.released(name, pad) end

---The value of a named axis, or of a gamepad's stick or trigger, from -1 to 1.
---@param name ms.PadAxis|string
---@param pad? integer Only this gamepad, or with 0 only the keyboard and mouse.
---@return number
function Input.axis(name, pad) end

---Defines or rebinds an action. When polling, an action shadows a key of the same name.
---@param action string
---@param controls string|string[]
function Input.bind(action, controls) end

---Defines or rebinds an axis.
---@param axis string
---@param controls ms.AxisBinding
function Input.bind_axis(axis, controls) end

---@class ms.AxisBinding
---@field negative? string|string[] Any of these gives -1.
---@field positive? string|string[] Any of these gives 1.
---@field analog? ms.PadAxis|ms.PadAxis[] Analogue axes, whose values are added to that of `negative` and `positive`.

---A copy of what an action or axis is bound to. With no name, a table of every action's.
---@param name? string
---@return any
function Input.bindings(name) end

---A name to show for a key or a button, such as `"Left Shift"`, or for an action's first binding on a device.
---@param name ms.Control|string
---@param device? ms.Device Default: the one last used, or the other if the action is not bound on that.
---@return string?
function Input.name_of(name, device) end

---The same as a phrase, so that what shows it follows the bindings, the device last used and the language.
---@param name ms.Control|string
---@param device? ms.Device
---@return ms.Phrase
function Input.prompt(name, device) end

---What the player last pressed something on.
---@return ms.Device
function Input.last_device() end

---`"keyboard"` includes the mouse.
---@alias ms.Device "keyboard"|"pad"

---Takes the next press of a key, a mouse button or a gamepad's button, which then does nothing else. If `fn` returns false,
---it goes on listening.
---@param fn? fun(control: string, details: { label: string?, pad: integer? }): boolean?
---@return ms.Capture
function Input.capture(fn) end

---@class ms.Capture
---@field done boolean
local Capture = {}

---Stops listening.
function Capture:cancel() end

---Shakes gamepads, in place of any earlier rumble.
---@param options? ms.RumbleOptions
function Input.rumble(options) end

---The direction of gravity, for a phone. Each part is from -1 to 1. A device that lies flat, or has no sensor, gives 0, 0, 1.
---@return number x Positive when the right edge of the game's picture is the lower.
---@return number y Positive when its bottom edge is.
---@return number z Positive when the screen faces up.
function Input.tilt() end

---Vibrates a phone, in place of any earlier vibration.
---@param duration? number In real seconds, up to 10. Default 0.05, and 0 stops it.
function Input.vibrate(duration) end

---@class ms.RumbleOptions
---@field strength? number From 0 to 1, for both motors. Default 1.
---@field heavy? number For the low motor alone.
---@field light? number For the high motor alone.
---@field duration? number In real seconds, up to 10. Default 0.2.
---@field pad? integer Default: every gamepad.

---How far a locked pointer has moved in this tick.
---@return number, number
function Input.motion() end

---The position of the mouse or finger that moved last, in scene coordinates.
---@return number, number
function Input.pointer() end

---The fingers that are down, in scene coordinates.
---@return { id: integer, x: number, y: number }[]
function Input.touches() end

---The connected gamepads.
---@return ms.PadEvent[]
function Input.pads() end

---Turns the system's input method (IME) on. Plain typing fires `text_input` without it.
---@param area? number[] `{ x, y, width, height }` of the text in the window's pixels, to position the candidate list.
function Input.start_text(area) end

---Turns the input method off, so that it does not intercept keys.
function Input.stop_text() end

---@class ms.KeyEvent
---@field key ms.Key The physical key (scancode), whatever the keyboard layout.
---@field label string What is printed on it, in lower case; for a key with no character, its name.

---@class ms.TextEvent
---@field text string UTF-8.

---@class ms.ActionEvent
---@field action string Its name.
---@field pad integer? Absent for the keyboard and mouse.

---@class ms.PadEvent
---@field pad integer From 1. A newly connected gamepad takes the lowest free number.
---@field name string As the system reports it.

---@class ms.PadButtonEvent
---@field pad integer From 1.
---@field button ms.Control A button, a trigger, or a direction of the left stick.

---@class ms.PointerEvent
---@field x number In the coordinates of the receiving entity's layer.
---@field y number In the coordinates of the receiving entity's layer.
---@field id integer 0 for the mouse, and from 1 for fingers.
---@field button ms.MouseButton? `"left"` for a finger. Absent for moves, entering and leaving.

---@class ms.ReleaseEvent: ms.PointerEvent
---@field cancelled boolean True if the player did not release it: the window lost the focus, the touch was cancelled or the scene changed.

---@class ms.DragEvent: ms.PointerEvent
---@field dx number The movement since the last event, or since the press.
---@field dy number The movement since the last event, or since the press.

---@class ms.MotionEvent
---@field dx number In the mouse's own counts, which are about pixels.
---@field dy number

---@class ms.WheelEvent
---@field x number The mouse position.
---@field y number The mouse position.
---@field dx number In notches.
---@field dy number In notches; positive is scrolling down.

---@class ms.PinchEvent
---@field x number The midpoint of the two fingers.
---@field y number The midpoint of the two fingers.
---@field scale number The scale factor since the last event.
---@field rotation number The rotation since the last event, in degrees.

---@class ms.QuitEvent
---@field reason "close"|"signal"|"script"|"ticks" Why the run is ending. A handler that returns true keeps the game open, but only for `"close"`.

---Keys are named by their physical position on a US keyboard, so WASD is the same four keys on every layout.
---@alias ms.Key "a"|"b"|"c"|"d"|"e"|"f"|"g"|"h"|"i"|"j"|"k"|"l"|"m"|"n"|"o"|"p"|"q"|"r"|"s"|"t"|"u"|"v"|"w"|"x"|"y"|"z"|"0"|"1"|"2"|"3"|"4"|"5"|"6"|"7"|"8"|"9"|"left"|"right"|"up"|"down"|"space"|"enter"|"escape"|"tab"|"backspace"|"delete"|"insert"|"home"|"end"|"page_up"|"page_down"|"left_shift"|"right_shift"|"left_ctrl"|"right_ctrl"|"left_alt"|"right_alt"|"left_super"|"right_super"|"caps_lock"|"num_lock"|"scroll_lock"|"print_screen"|"pause"|"menu"|"minus"|"equal"|"left_bracket"|"right_bracket"|"backslash"|"semicolon"|"quote"|"backquote"|"comma"|"period"|"slash"|"intl_backslash"|"intl_ro"|"intl_yen"|"f1"|"f2"|"f3"|"f4"|"f5"|"f6"|"f7"|"f8"|"f9"|"f10"|"f11"|"f12"|"numpad_0"|"numpad_1"|"numpad_2"|"numpad_3"|"numpad_4"|"numpad_5"|"numpad_6"|"numpad_7"|"numpad_8"|"numpad_9"|"numpad_add"|"numpad_subtract"|"numpad_multiply"|"numpad_divide"|"numpad_decimal"|"numpad_enter"|"numpad_equal"|"numpad_comma"

---@alias ms.MouseButton "left"|"right"|"middle"

---Named by position, so `"pad_south"` is A on one make of gamepad and the cross on another.
---@alias ms.PadButton "pad_south"|"pad_east"|"pad_west"|"pad_north"|"pad_up"|"pad_down"|"pad_left"|"pad_right"|"pad_left_shoulder"|"pad_right_shoulder"|"pad_left_stick"|"pad_right_stick"|"pad_select"|"pad_start"|"pad_home"

---@alias ms.PadAxis "pad_left_x"|"pad_left_y"|"pad_right_x"|"pad_right_y"|"pad_left_trigger"|"pad_right_trigger"

---Any key or button. Triggers and the left stick's directions count as held from halfway.
---@alias ms.Control "mouse_left"|"mouse_right"|"mouse_middle"|"pad_left_trigger"|"pad_right_trigger"|"pad_stick_left"|"pad_stick_right"|"pad_stick_up"|"pad_stick_down"|ms.Key|ms.PadButton

-- # Online

---`ms.http`. No call waits: the reply comes in a later tick, to the callback or to `ms.wait`.
---@class ms.Http
local Http = {}

---Sends a GET request.
---@param url string
---@param options? ms.RequestOptions|fun(reply: ms.Reply)
---@param callback? fun(reply: ms.Reply)
---@return ms.Request
function Http.get(url, options, callback) end

---Sends a POST request.
---@param url string
---@param options? ms.RequestOptions|fun(reply: ms.Reply)
---@param callback? fun(reply: ms.Reply)
---@return ms.Request
function Http.post(url, options, callback) end

---Sends a request with the option `method`.
---@param url string
---@param options? ms.RequestOptions|fun(reply: ms.Reply)
---@param callback? fun(reply: ms.Reply)
---@return ms.Request
function Http.request(url, options, callback) end

---Percent-encodes a text, for a part of a path or a header's value.
---@param text string|number
---@return string
function Http.encode(text) end

---Whether the caller may reach an address.
---@param url string
---@return boolean
function Http.allows(url) end

---@alias ms.Method "GET"|"HEAD"|"POST"|"PUT"|"PATCH"|"DELETE"|"OPTIONS"

---@class ms.RequestOptions
---@field method? ms.Method For `request` only. Default `"GET"`.
---@field headers? table<string, string|number> Each value is printable ASCII on one line.
---@field query? table<string, string|number|boolean> Encoded, and added to the address.
---@field body? string Any bytes.
---@field json? any Sent as the body, in JSON.
---@field form? table<string, string|number|boolean> Sent as the body, as a form.
---@field timeout? number For the whole request, in real seconds. Default 10.
---@field max_size? integer Of the reply's body, in bytes. Default 4 MiB.
---@field owner? ms.Entity The callback is not called once this is destroyed.

---@class ms.Request
---@field done boolean
---@field reply ms.Reply? Nil until it is done, and if it was cancelled.
local Request = {}

---Drops the reply. The server may have got the request already.
function Request:cancel() end

---@class ms.Reply
---@field ok boolean The status is from 200 to 299.
---@field status integer? Nil if no whole reply came.
---@field body string
---@field json any The decoded body, if it is sound JSON and its content type says so.
---@field headers table<string, string> By name, in lower case.
---@field url string Where the redirects led.
---@field error ms.NetworkError|"status"? Set unless `ok`.
---@field message string? What went wrong, in English.

---@alias ms.NetworkError
---| "forbidden" # The host is not listed, or the player has not allowed the mod to go online.
---| "unreachable" # The name is unknown, the connection was refused, or there is no network.
---| "certificate" # The server's certificate cannot be trusted.
---| "timeout" # It did not answer in time.
---| "cut_short" # The connection ended too soon.
---| "too_large" # It sent more than `max_size`.
---| "protocol" # Its answer made no sense, or it redirected too often.
---| "busy" # One of the limits is reached.
---| "interrupted" # The game has played on from a replay or a rewind.

---@class ms.SocketOptions
---@field headers? table<string, string|number>
---@field query? table<string, string|number|boolean>
---@field protocols? string[] The subprotocols to offer.
---@field timeout? number For connecting, and for the answer to a ping. Default 10.
---@field max_size? integer Of each message that comes, in bytes. Default 4 MiB.
---@field owner? ms.Entity The socket closes when this is destroyed.
---@field on_open? fun(socket: ms.Socket)
---@field on_message? fun(socket: ms.Socket, data: string, is_binary: boolean) Without one, messages wait for `receive`.
---@field on_close? fun(socket: ms.Socket, ending: ms.SocketEnding) Called once, however it ends.

---A socket that was closed has a `code` and a `reason`, and one that failed has an `error` and a `message`.
---@alias ms.SocketEnding { code: integer?, reason: string?, error: ms.NetworkError?, message: string? }

---@class ms.Socket
---@field state "connecting"|"open"|"closed"
---@field protocol string? The subprotocol that the server chose.
---@field ending ms.SocketEnding? Set once it is closed.
local Socket = {}

---Sends text, or a table as JSON. Returns false if the socket is closed.
---@param data string|table
---@return boolean
function Socket:send(data) end

---Sends a binary message. Returns false if the socket is closed.
---@param bytes string
---@return boolean
function Socket:send_bytes(bytes) end

---Inside a task: waits for the next message, and also says whether it is binary. Nil once the socket is closed.
---@return string?, boolean?
function Socket:receive() end

---Closes it, after what has been sent.
---@param code? integer 1000, the default, or from 3000 to 4999.
---@param reason? string
function Socket:close(code, reason) end

-- # Saves

---One file of saved values. The game and each mod see only their own part of it. Call these with a dot, not a colon.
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

---The slot with this name. Its file is created when something is saved in it.
---@param name string Any string of 1 to 64 bytes.
---@return ms.SaveSlot
function Save.slot(name) end

---A small picture of the game as it is now, as a string for a save and for `load.thumbnail`. Nil if nothing can render it.
---@param size? integer Its longer side, up to 640. Default 160.
---@return string?
function Save.thumbnail(size) end

---The names of the slots that exist, sorted.
---@return string[]
function Save.slots() end

---Deletes a slot, including the mods' parts of it. Only the game may call this, not a mod.
---@param name string
function Save.delete(name) end

---Blocks until all saves are written to disk. A failed write is an error.
function Save.flush() end

---Sets the migrations that upgrade the caller's older saved data. Call it before the first `get` or `set`.
---@param steps (fun(data: table): table?)[] The first step upgrades version 1 to 2, and so on. Each changes `data` or returns a new table.
function Save.migrate(steps) end

---Names the classes whose entities can be saved. It also takes metatables, and tables or functions that fields refer to.
---@param names table<string, any> As in `{ Hero = Hero }`.
function Save.register(names) end

---An entity and its descendants as plain data, for `set`.
---@param root ms.Entity
---@return table
function Save.capture(root) end

---Makes an entity and its descendants what they were when they were captured. Returns a line for each thing that the
---scripts no longer have, and that was left out.
---@param root ms.Entity
---@param data table What `capture` returned.
---@return string[]
function Save.restore(root, data) end

---@class ms.SaveErrorEvent
---@field message string The file and the cause.

-- # Mods

---`ms.mod`. Enabling, disabling and configuring take effect when the tick has ended, and persist between runs. A mod
---may enable, disable and configure only itself.
---@class ms.Mods
---@field id string The calling mod's id, or `"game"`.
---@field settings table<string, any> The calling mod's `[settings]`, with the player's choices applied. Empty for the game.
local Mods = {}

---Every installed mod in load order, followed by those that cannot load.
---@return ms.ModInfo[]
function Mods.list() end

---Whether a mod is running. False for one that is not installed.
---@param id string
---@return boolean
function Mods.is_active(id) end

---Switches a mod on. A mod that has failed is tried again.
---@param id string
function Mods.enable(id) end

---Switches a mod off, and with it those that depend on it.
---@param id string
function Mods.disable(id) end

---Changes one of a mod's settings.
---@param id string
---@param key string A key of its `[settings]`.
---@param value? number|string|boolean It must have the default's type, and be in range or one of the choices. Nil restores the default.
function Mods.configure(id, key, value) end

---Wraps the function `subject[key]` with `fn`, for as long as the mod is on. A later mod's wrapper is the outer one.
---@param subject table
---@param key any
---@param fn fun(original: function, ...: any): any Receives the wrapped function, and then the call's arguments.
function Mods.wrap(subject, key, fn) end

---A module's top-level locals, to read, set and wrap. It loads the module if need be. A wrong name is an error.
---@param module string As for `require`, such as `"game:hero"`.
---@return table<string, any>
function Mods.locals(module) end

---The globals of the game or of a mod, to read, set and wrap. A name that none of its scripts has is an error.
---@param owner string `"game"`, or a mod's id.
---@return table<string, any>
function Mods.globals(owner) end

---For a library: the mod that has called it, if that lists it under `[depends]` or `[optional]`, and otherwise the library.
---@return ms.ModCaller
function Mods.caller() end

---Opens the mod menu when the tick has ended. The game stands still until the player closes it.
function Mods.open_menu() end

---A mod that uses a library. The library may keep it for later.
---@class ms.ModCaller
---@field id string
---@field save ms.Save That mod's section of the saves.
local ModCaller = {}

---Calls `fn`, and returns its results. What it makes belongs to that mod. Does nothing if that mod is off.
---@param fn function
---@param ... any Arguments for `fn`.
---@return any ...
function ModCaller.run(fn, ...) end

---Information about a mod, as a copy.
---@class ms.ModInfo
---@field id string Its id. For a duplicate, or a mod whose manifest cannot be read, this is its path.
---@field name string Default: the id.
---@field version string As in `"1.2.0"`.
---@field description string Default `""`.
---@field enabled boolean Whether it is switched on.
---@field active boolean Whether it is running.
---@field problem string? Why it is not loaded.
---@field settings table<string, any> The current values of its settings.
---@field options ms.ModOption[] What its settings are, in the order of its manifest.
---@field hosts string[] The hosts that it asks for.
---@field online boolean Whether the player has allowed them.

---One of a mod's `[settings]`.
---@class ms.ModOption
---@field key string
---@field default number|string|boolean
---@field label string Default: the key.
---@field description string Default `""`.
---@field min number?
---@field max number?
---@field step number?
---@field choices (number|string|boolean)[]?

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

---Starts an assertion. The test fails if no matcher is called on it.
---@param value any
---@return ms.Expectation
function expect(value) end

---Reads a file under `tests/`: as a table if it ends in `.json`, and otherwise as text.
---@param path string
---@return any
function fixture(path) end

---@class ms.TestOptions
---@field seed? integer For `math.random`. Default 0, or `--seed`.
---@field scene? string A module with a `scene` function, to build instead of the main scene.
---@field params? table Plain data to pass to that function.
---@field timeout? number In real seconds. Default 30.
---@field mods? string[] Only these mods and their dependencies are on. Default: the game's mods, or in a mod's tests that mod.
---@field save? table<string, any> What the game's default slot holds at the start.
---@field allow_mod_failures? boolean A mod that fails is switched off, as in play. By default it fails the test.
---@field language? string The system's language. Default: the game's own.
---@field online? boolean Requests go to the real network. By default they go only to `t:requests`.

---The `t` that a test receives. Simulated input is delivered at the next step, and system events (`resize`, `suspend`,
---`resume`, `close`) at once. Coordinates are window pixels, which equal view units until `resize`.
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

---Releases a key.
---@param key ms.Key
function Test:key_up(key) end

---Presses and releases a key within one tick.
---@param key ms.Key
---@param label? string
function Test:press(key, label) end

---Types text, or commits an input method's composition.
---@param text string
function Test:type(text) end

---Sets an input method's composition text.
---@param text string
function Test:compose(text) end

---Holds a mouse button down.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:pointer_down(x, y, button) end

---Moves the pointer.
---@param x number
---@param y number
function Test:pointer_move(x, y) end

---Releases a mouse button.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:pointer_up(x, y, button) end

---Presses and releases a mouse button within one tick.
---@param x number
---@param y number
---@param button? ms.MouseButton Default `"left"`.
function Test:click(x, y, button) end

---Where an entity's middle is in the window, for `t:click` and the like.
---@param entity ms.Entity
---@return number x
---@return number y
function Test:position_of(entity) end

---Moves the mouse out of the window.
function Test:pointer_leave() end

---Scrolls the wheel at the mouse's position, in notches.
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

---Cancels a touch, as the system can.
---@param finger integer
function Test:touch_cancel(finger) end

---Connects a gamepad. Simulating a gamepad's input connects it too. The game numbers gamepads in order of connection.
---@param pad? integer Default 1.
---@param name? string
function Test:pad_connect(pad, name) end

---Disconnects a gamepad.
---@param pad? integer Default 1.
function Test:pad_disconnect(pad) end

---Holds a gamepad button down.
---@param button ms.PadButton
---@param pad? integer Default 1.
function Test:pad_down(button, pad) end

---Releases a gamepad button.
---@param button ms.PadButton
---@param pad? integer Default 1.
function Test:pad_up(button, pad) end

---Moves a stick or trigger. The value is from -1 to 1, before the dead zone is applied.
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
---@param density? number The desktop's DPI scale. Default 1.
---@param covered? ms.TestInsets What lies outside the safe area.
function Test:resize(width, height, density, covered) end

---How many physical pixels a notch or a system bar takes from each side. Each is 0 by default.
---@class ms.TestInsets
---@field left? integer
---@field top? integer
---@field right? integer
---@field bottom? integer

---Tilts the device, so that `ms.input.tilt` returns these from the next step on.
---@param x number
---@param y number
---@param z? number Default: what gives the direction a length of 1.
function Test:tilt(x, y, z) end

---Suspends the game, as minimising does. Steps do nothing until `resume`.
function Test:suspend() end

---Resumes a suspended game.
function Test:resume() end

---Requests that the window close, and returns whether the game allowed it. If so, further steps do nothing.
---@return boolean
function Test:close() end

---Destroys the real graphics device, as a driver reset does.
function Test:lose_device() end

---Renders a frame, and returns its statistics. `textures` counts the atlas pages on the GPU.
---@return { entities: integer, images: integer, textures: integer, draw_calls: integer }
function Test:stats() end

---The toasts shown since the last call.
---@return string[]
function Test:toasts() end

---The paths of the sounds that have started since the last call.
---@return string[]
function Test:sounds() end

---The left and right samples that the current voices would produce from now on, at 48 kHz, from the real mixer.
---@param seconds number Up to 60.
---@return number[], number[]
function Test:mix(seconds) end

---A pixel's red, green, blue and alpha from 0 to 255, from the real renderer.
---@param x number
---@param y number
---@return integer, integer, integer, integer
function Test:pixel(x, y) end

---Saves the view as a PNG. A relative path is relative to the working directory.
---@param path string
function Test:screenshot(path) end

---Fails unless the view matches `tests/snapshots/NAME.png`, which `--update-snapshots` writes.
---@param name string
---@param options? ms.SnapshotOptions
function Test:snapshot(name, options) end

---The hash of the game's state, as `--hash` prints it.
---@return string
function Test:hash() end

---Plays a recording to its end, with its seed. Call it before the first tick.
---@param path string Relative to `tests/`, or else to the game's folder.
---@param options? ms.ReplayOptions
function Test:replay(path, options) end

---Takes the game back to just after an earlier tick, with its tasks, modules and saves. The test's own variables stay.
---@param ticks integer How many ticks to go back.
function Test:rewind(ticks) end

---The contents of a file, including this test's edits.
---@param path string Relative to the game's folder.
---@return string
function Test:read(path) end

---Hot-reloads an edit, as saving the file would, without touching the disk. Returns the notes about what keeps running
---its old code, and about the values of play's that it overwrote or dropped.
---An edit that fails to compile or build is an error.
---@param path string|table<string, string|false|fun(old: string): string> A path relative to the game's folder, or a table of several texts by path.
---@param text? string|false|fun(old: string): string The new text, or a function that returns it given the old text. Without it the file is deleted.
---@return string[]
function Test:edit(path, text) end

---Moves a locked pointer.
---@param dx number
---@param dy number
function Test:pointer_motion(dx, dy) end

---The requests that the game has sent since the last call.
---@return ms.TestRequest[]
function Test:requests() end

---The sockets that the game has opened since the last call.
---@return ms.TestSocket[]
function Test:sockets() end

---The addresses that `ms.open_link` has opened since the last call.
---@return string[]
function Test:links() end

---What `ms.input.rumble` has played since the last call.
---@return { pad: integer, heavy: number, light: number, duration: number }[]
function Test:rumbles() end

---The durations that `ms.input.vibrate` has been given since the last call.
---@return number[]
function Test:vibrations() end

---Flips a mod's switch for going online, as the player would, and runs a tick that takes no time.
---@param id string
---@param is_allowed? boolean Default true.
function Test:allow_online(id, is_allowed) end

---A request, as its server sees it. An answer is delivered at the next step.
---@class ms.TestRequest
---@field method string
---@field url string
---@field headers table<string, string>
---@field body string
---@field query table<string, string> Decoded from the address.
---@field form table<string, string> Decoded from the body.
---@field json any Decoded from the body.
---@field cancelled boolean
local TestRequest = {}

---Answers it.
---@param reply? ms.TestReply
function TestRequest:reply(reply) end

---Makes it fail.
---@param error? ms.NetworkError Default `"unreachable"`.
function TestRequest:fail(error) end

---@class ms.TestReply
---@field status? integer Default 200.
---@field headers? table<string, string>
---@field body? string
---@field json? any

---A socket, as its server sees it. What it does is delivered at the next step.
---@class ms.TestSocket
---@field url string
---@field headers table<string, string>
---@field closed boolean The game has closed it.
local TestSocket = {}

---Lets it open.
---@param protocol? string
function TestSocket:accept(protocol) end

---Sends the game a message, or a table as JSON. It accepts the socket first if need be.
---@param data string|table
---@param is_binary? boolean
function TestSocket:send(data, is_binary) end

---The messages that the game has sent since the last call.
---@return string[]
function TestSocket:messages() end

---Closes it.
---@param code? integer Default 1000.
---@param reason? string
function TestSocket:close(code, reason) end

---Makes it fail.
---@param error? ms.NetworkError Default `"unreachable"`.
function TestSocket:fail(error) end

---@class ms.SnapshotOptions
---@field tolerance? integer How much a channel may differ and still match, from 0 to 255. Default 2.
---@field pixels? integer How many pixels may differ by more. Default 0.

---@class ms.ReplayOptions
---@field check? boolean Fail at the first difference from the recording's checksums. Default true.

---Matchers are called with a dot, not a colon.
---@class ms.Expectation
---@field never ms.Expectation Negates the next matcher.
---@field to_be fun(expected: any) The same value, by `==`.
---@field to_equal fun(expected: any) The same contents, compared deeply.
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
---@field to_be_a fun(type: type) Compares with `type(value)`.
---@field to_have_length fun(length: integer) The length of a string or a list.
---@field to_contain fun(part: any) A plain substring of a string, or an equal item in a table.
---@field to_match fun(pattern: string) A Lua pattern.
---@field to_fail fun(message?: string) The value is a function that raises an error, whose message contains `message`.

return ms
