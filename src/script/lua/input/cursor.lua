-- A cursor from an image. The system draws it, so it does not lag behind the mouse.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local journal = require("core/journal")
local overrides = require("core/overrides")

local cursor = {}

local MAX_SIDE = 256

cursor.KEYS = { image = true, frame = true, x = true, y = true, scale = true }

---@type { current: table? } A plain table, so a reload merges it like game data.
local state = {}
local STATE = overrides.entries_of(state)
-- What the window was last given.
local sent = journal.exclude_from_snapshot {}

---@return table?
function cursor.get()
  local given = state.current
  return given and { image = given.image, frame = given.frame, x = given.x, y = given.y, scale = given.scale }
end

---@param given table? An image, or a table of `cursor.KEYS`.
function cursor.set(given)
  if given then
    given = assets.inside(given, "image") and { image = given }
      or check.options(given, "the cursor", cursor.KEYS)
    local image = assets.inside(given.image, "image")
      or check.refuse("the cursor's image", "one from load.image or load.sheet", given.image)
    local metadata = assert(image).metadata
    given = {
      image = given.image,
      frame = check.whole(given.frame or 1, "frame", 1, metadata.frames),
      x = check.whole(given.x or 0, "x", 0, metadata.width - 1),
      y = check.whole(given.y or 0, "y", 0, metadata.height - 1),
      scale = check.between(given.scale or 1, "scale", 0.01, MAX_SIDE),
    }
    if math.max(metadata.width, metadata.height) * given.scale > MAX_SIDE then
      errors.fail(
        "a cursor may be %d pixels a side, and this is %dx%d; give it a smaller scale",
        MAX_SIDE,
        metadata.width * given.scale,
        metadata.height * given.scale
      )
    end
  end
  overrides.set(STATE, "current", given)
end

---Sends the window the cursor if that, its file or the screen's density has changed.
function cursor.sync()
  local given = state.current
  local asset = given and assets.asset_of(given.image)
  local key = given
    and asset
    and table.concat(
      { asset.key, given.frame, given.x, given.y, given.scale, bindings.setting("density") },
      " "
    )
  if key == sent.key and (asset and asset.metadata) == sent.metadata then
    return
  end
  local packed
  if given and asset then
    local metadata = assets.loaded(asset).metadata
    local scale = math.min(
      given.scale * bindings.setting("density"),
      MAX_SIDE / math.max(metadata.width, metadata.height)
    )
    local width, height = math.ceil(metadata.width * scale), math.ceil(metadata.height * scale)
    local x, y =
      math.min(math.floor(given.x * scale), width - 1), math.min(math.floor(given.y * scale), height - 1)
    packed = { asset.id, given.frame - 1, width, height, x, y }
  end
  sent.key, sent.metadata = key, asset and asset.metadata
  bindings.set_cursor_image(packed)
end

return cursor
