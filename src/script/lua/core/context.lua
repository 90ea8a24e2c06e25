-- The current execution context. This is the only module whose fields other modules may assign.

local context = {}

---@type integer The slot of the entity whose callback is running, or 0.
context.entity = 0
---@type SceneRecord? The scene whose `resources`, `scene` or `populate` is running.
context.building_scene = nil
---@type string|false The mod whose callback, wrap or file is running.
context.mod = false
---@type string|false A library whose code is running on behalf of `mod`.
context.library = false
---@type Call|false The innermost call of a wrap that is in progress.
context.call = false
---@type BuildLog|false Where to record what the running build creates, if a reload may need that.
context.build_log = false
---@type boolean A reload is repeating a build, which must have no effect outside the game.
context.is_dry_run = false
---@type boolean A debugger is evaluating an expression, which must leave no trace.
context.is_looking = false

return context
