-- The languages that a game and its mods have: the Fluent files and fonts under assets/languages/.

local bindings = require("bindings")
local errors = require("core/errors")
local files = require("sandbox/files")
local journal = require("core/journal")
local ownership = require("core/ownership")

local catalogue = journal.exclude_from_snapshot {}

local FOLDER, MAX_DEPTH = "languages/", 8
local FONT_ENDINGS = { ttf = true, otf = true, ttc = true }

---@class LanguageFile
---@field path string
---@field bytes string
---@field mod? string

---@class Language
---@field tag string
---@field is_rtl boolean
---@field files LanguageFile[] The game's, and then each mod's.
---@field fonts string[] The assets' names.
---@field strings userdata

---@class Languages
---@field tags string[] Sorted.
---@field by_tag table<string, Language>

---@type Languages?
local current
---@type table<string, Language> Those that were read last, so that a reload parses only what has changed.
local previous = {}
---@type fun(): Mod[]
local list_mods

---@param list fun(): Mod[] Gives the mods that are on.
function catalogue.set_mod_lister(list)
  list_mods = list
end

---@param folder string An asset's name, with a slash at its end.
---@param names string[]
---@param depth integer
---@return string[] names
local function list_own(folder, names, depth)
  local full = bindings.assets_prefix .. folder
  local entries = journal.reloader.read_data("folder " .. full, bindings.list_folder, full) or {}
  for _, name in ipairs(errors.keys_of(entries)) do
    if not entries[name] then
      names[#names + 1] = folder .. name
    elseif depth < MAX_DEPTH then
      list_own(folder .. name .. "/", names, depth + 1)
    end
  end
  return names
end

---@param file { path: string, mod: string? }
---@param line integer
---@param problem string
local function fail_in(file, line, problem)
  local message = string.format("%s:%d: %s", file.path, line, problem)
  if file.mod then
    ownership.raise_for(message, file.mod)
  end
  error(message, 0)
end

---@param by_tag table<string, Language>
---@param name string
---@param mod Mod?
local function add_file(by_tag, name, mod)
  local written, ending = string.match(name, "^" .. FOLDER .. "([^/.]+).-([^.]*)$")
  ending = string.lower(ending or "")
  -- An editor may have added .txt, which the system then hides.
  ending = ending == "txt" and string.find(string.lower(name), "%.ftl%.txt$") and "ftl" or ending
  if ending ~= "ftl" and not FONT_ENDINGS[ending] then
    return
  end
  local tag, is_rtl = bindings.language_tag(written)
  local file =
    { path = (mod and mod.prefix .. "assets/" or bindings.assets_prefix) .. name, mod = mod and mod.id }
  if not tag and ending == "ftl" then
    fail_in(file, 1, errors.show(written) .. " is no language tag; name it like en, ja or pt-BR")
  elseif tag then
    local language = by_tag[tag] or { tag = tag, is_rtl = is_rtl, files = {}, fonts = {} }
    by_tag[tag] = language
    if ending ~= "ftl" then
      table.insert(language.fonts, 1, (mod and mod.id or "game") .. ":" .. name)
      return
    end
    local bytes, problem = files.read(file.path)
    file.bytes = bytes or fail_in(file, 1, problem --[[@as string]])
    table.insert(language.files, file)
  end
end

---@param language Language
local function parse(language)
  local old, sources = previous[language.tag], {}
  local is_same = old and #old.files == #language.files
  for index, file in ipairs(language.files) do
    sources[index], is_same = file.bytes, is_same and old.files[index].bytes == file.bytes
  end
  if is_same then
    language.strings = old.strings
    return
  end
  local strings, index, line, problem = bindings.parse_strings(language.tag, sources)
  if not strings then
    fail_in(language.files[index], line, problem)
  end
  language.strings = strings
end

---@return Languages
function catalogue.get()
  if not current then
    files.await_mods()
    local by_tag, tags = {}, {}
    for _, name in ipairs(list_own(FOLDER, {}, 1)) do
      add_file(by_tag, name)
    end
    for _, mod in ipairs(list_mods()) do
      for _, name in ipairs(mod.assets) do
        add_file(by_tag, name, mod)
      end
    end
    for _, tag in ipairs(errors.keys_of(by_tag)) do
      parse(by_tag[tag])
      tags[#tags + 1] = by_tag[tag].files[1] and tag
    end
    current, previous = { tags = tags, by_tag = by_tag }, by_tag
  end
  return current
end

---To be called whenever the files, the mods or the settings may have changed.
function catalogue.forget()
  current = nil
end

return catalogue
