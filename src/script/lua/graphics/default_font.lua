-- The default font: the fonts of the current language, those of the `font` setting, and then those of the other
-- languages, so that their names and their players' names can be shown.

local assets = require("storage/assets")
local bindings = require("bindings")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local locale = require("language/locale")
local scene_stack = require("core/scene_stack")

local default_font = journal.exclude_from_snapshot {}

-- src/assets/fonts/scalable.rs has room for these, and for a loaded font's own fallbacks.
local MAX_FONTS = 48

---@type SceneRecord? It is no scene's record, so the font outlives every scene.
local holder

---@param shown Locale
---@return string[]
local function names_for(shown)
  local by_tag, names, is_listed = shown.languages.by_tag, {}, {}
  local lists = { by_tag[shown.tag] and by_tag[shown.tag].fonts or {}, bindings.setting("font") }
  for _, language in ipairs(shown.chain) do
    lists[#lists + 1] = language.fonts
  end
  for _, tag in ipairs(errors.keys_of(by_tag)) do
    lists[#lists + 1] = by_tag[tag].fonts
  end
  -- Another language's font must not take over the letters that the built-in font has.
  table.insert(lists, 3, { not lists[2][1] and "sans" or nil })
  for _, list in ipairs(lists) do
    for _, name in ipairs(list) do
      names[#names + 1], is_listed[name] = #names < MAX_FONTS and not is_listed[name] and name or nil, true
    end
  end
  return names
end

---Loads a font that belongs to `record`.
---@param names string[] The font and its fallbacks.
---@param record SceneRecord
---@return Asset
local function load(names, record)
  local options = { is_default = true, is_nearest = assets.FILTERS[bindings.setting("font_filter")] }
  options.fallback = names[2] and { unpack(names, 2) }
  local outer = context.building_scene
  context.building_scene = record
  local ok, font = pcall(assets.inside, assets.request("font", "font", names[1], options))
  context.building_scene = outer
  return ok and font or error(font, 0)
end

function default_font.apply()
  local names, record = names_for(locale.get()), scene_stack.new_record("default font")
  local is_built_in = names[1] == "sans" and not names[2]
  bindings.set_default_font(not is_built_in and load(names, record).id or 0)
  if not context.is_dry_run then
    if holder then
      assets.release(holder, holder.assets)
    end
    holder = record
  end
end

---A font with all that the default one has.
---@return Asset
function default_font.asset()
  return load(names_for(locale.get()), scene_stack.new_record("default font"))
end

return default_font
