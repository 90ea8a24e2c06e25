-- The part of `moonstage check` that reads the languages: missing and unsound messages, and letters that no font has.

local assets = require("storage/assets")
local bindings = require("bindings")
local catalogue = require("language/catalogue")
local default_font = require("graphics/default_font")
local errors = require("core/errors")
local files = require("sandbox/files")
local locale = require("language/locale")

local check_languages = {}

local FONT_ENDINGS = { ttf = true, otf = true, ttc = true, fnt = true }
local MAX_LETTERS_SHOWN = 40
local PLURAL_FORMS = { zero = true, one = true, two = true, few = true, many = true, other = true }

---A `Definition` of src/assets/strings/outline.rs.
---@class Definition
---@field id string
---@field line integer
---@field text string
---@field variables string[]
---@field references string[]
---@field variants string[]
---@field file LanguageFile

---@alias Report fun(file: LanguageFile, line: integer, format: string, ...: any)

---@param language Language
---@param report Report
---@return table<string, Definition>
local function definitions_of(language, report)
  local by_id = {}
  for _, file in ipairs(language.files) do
    for _, definition in ipairs(bindings.outline_strings(file.bytes)) do
      local earlier = by_id[definition.id]
      if earlier and earlier.file.mod == file.mod then
        report(
          file,
          definition.line,
          "%s is defined already, at %s:%d",
          definition.id,
          earlier.file.path,
          earlier.line
        )
      end
      definition.file, by_id[definition.id] = file, definition
    end
  end
  return by_id
end

---@param prefix string
---@param paths string[] Under assets/.
---@param fonts Asset[]
local function add_fonts(prefix, paths, fonts)
  for _, path in ipairs(paths) do
    if FONT_ENDINGS[string.lower(string.match(path, "[^.]*$"))] then
      local ok, font = pcall(assets.inside, assets.load.font(prefix .. path))
      fonts[#fonts + 1] = ok and font or nil
    end
  end
end

---@param mods Mod[]
---@return Asset[]
local function all_fonts(mods)
  local ok, default = pcall(default_font.asset)
  local fonts, own = { ok and default or nil }, files.all_under(bindings.assets_prefix)
  for index, path in ipairs(own) do
    own[index] = string.sub(path, #bindings.assets_prefix + 1)
  end
  add_fonts("game:", own, fonts)
  for _, mod in ipairs(mods) do
    add_fonts(mod.id .. ":", mod.assets, fonts)
  end
  return fonts
end

---Reports each letter once, at the first line of a file that lacks any.
---@param by_id table<string, Definition>
---@param fonts Asset[]
---@param report Report
local function check_letters(by_id, fonts, report)
  local by_file = {}
  for _, id in ipairs(errors.keys_of(by_id)) do
    local definition, text = by_id[id], by_id[id].text
    for _, font in ipairs(fonts) do
      text = bindings.missing_letters(font.id, text)
    end
    for letter in string.gmatch(text, "[^\128-\191][\128-\191]*") do
      local found = by_file[definition.file] or { letters = {}, line = math.huge }
      found.letters[letter], found.line, by_file[definition.file] =
        true, math.min(found.line, definition.line), found
    end
  end
  for file, found in pairs(by_file) do
    local letters = errors.keys_of(found.letters)
    local more = #letters > MAX_LETTERS_SHOWN and " and " .. #letters - MAX_LETTERS_SHOWN .. " more" or ""
    local shown = table.concat(letters, " ", 1, math.min(#letters, MAX_LETTERS_SHOWN))
    report(
      file,
      found.line,
      "no font has %s%s; put a TTF or OTF that does in the language's folder",
      shown,
      more
    )
  end
end

---@param definition Definition
---@param own table<string, Definition> Of its language.
---@param original Definition?
---@param report Report
local function check_definition(definition, own, original, report)
  local known, unused = {}, {}
  for _, name in ipairs(original and original.variables or {}) do
    known[name], unused[name] = true, true
  end
  for _, id in ipairs(definition.references) do
    if not own[id] then
      report(
        definition.file,
        definition.line,
        "%s includes %s, which its language lacks%s",
        definition.id,
        id,
        known[id] and " (did you mean $" .. id .. "?)" or errors.hint(id, own)
      )
    end
  end
  for _, name in ipairs(definition.variables) do
    unused[name] = nil
  end
  for _, name in ipairs(original and definition.variables or {}) do
    -- A translation may need a value that the original does not, such as a gender, so only a likely slip is reported.
    local meant = not known[name]
      and (bindings.likely_typo_of(name, errors.keys_of(known)) or errors.keys_of(unused)[1])
    if meant then
      report(
        definition.file,
        definition.line,
        "%s uses $%s, and the original $%s",
        definition.id,
        name,
        meant
      )
    end
  end
end

---Finds what goes wrong only when a message is shown, or is never shown.
---@param definition Definition
---@param language Language
---@param report Report
local function check_formatting(definition, language, report)
  local values = {}
  for _, name in ipairs(definition.variables) do
    values[name] = 1
  end
  local _, problem = bindings.format_message(language.strings, definition.id, values)
  if problem and (string.find(problem, "^Unknown function") or string.find(problem, "^Cyclical")) then
    report(definition.file, definition.line, "in %s: %s", definition.id, problem)
  end
  for _, key in ipairs(definition.variants) do
    local meant = PLURAL_FORMS[string.lower(key)] and string.lower(key)
    if meant and meant ~= key then
      report(
        definition.file,
        definition.line,
        "%s has the variant [%s] (did you mean [%s]?)",
        definition.id,
        key,
        meant
      )
    end
  end
end

---A mod's messages are wanted only in the languages that the mod itself has.
---@param language Language
---@param originals table<string, Definition>
---@param all table<string, table<string, Definition>> By tag.
---@param report Report
local function check_complete(language, originals, all, report)
  local first_files, related = { [false] = language.files[1] }, {}
  for _, file in ipairs(language.files) do
    first_files[file.mod or false] = first_files[file.mod or false] or file
  end
  for _, tag in ipairs(bindings.negotiate_languages({ language.tag }, catalogue.get().tags)) do
    for id in pairs(all[tag]) do
      related[id] = true
    end
  end
  for id, original in pairs(originals) do
    local file = first_files[original.file.mod or false]
    if file and not related[id] and not string.find(id, "^%-") then
      report(
        file,
        1,
        "%s lacks the message %s, of %s:%d",
        language.tag,
        id,
        original.file.path,
        original.line
      )
    end
  end
end

---Adds what is wrong to `problems`. Returns the messages that scripts may use.
---@param mods Mod[]
---@param problems string[]
---@return table<string, Definition>
function check_languages.run(mods, problems)
  local function report(file, line, format, ...)
    problems[#problems + 1] = string.format("%s:%d: " .. format, file.path, line, ...)
  end
  local languages, all, originals = catalogue.get(), {}, {}
  local fonts, own_chain =
    languages.tags[1] and all_fonts(mods) or {}, locale.chain_of(bindings.setting("language"))
  for _, tag in ipairs(languages.tags) do
    all[tag] = definitions_of(languages.by_tag[tag], report)
  end
  for index = #own_chain, 1, -1 do
    for id, definition in pairs(all[own_chain[index].tag]) do
      originals[id] = definition
    end
  end
  if languages.tags[1] and not own_chain[1] then
    local problem =
      "there are no strings in %s, which the others fall back on; set language under [text] in runtime.toml"
    report(languages.by_tag[languages.tags[1]].files[1], 1, problem, bindings.setting("language"))
    originals = all[languages.tags[1]]
  end
  for tag, by_id in pairs(all) do
    check_complete(languages.by_tag[tag], originals, all, report)
    check_letters(by_id, fonts, report)
    for id, definition in pairs(by_id) do
      check_definition(definition, by_id, originals[id], report)
      check_formatting(definition, languages.by_tag[tag], report)
    end
  end
  return originals
end

return check_languages
