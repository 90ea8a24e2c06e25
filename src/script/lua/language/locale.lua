-- Which language is shown, and what a phrase says in it.
--
-- A phrase is formatted as *marked* text: markup in which each inserted string lies between the bytes 1 and 2, so that
-- graphics/markup.lua can leave it as it is.

local bindings = require("bindings")
local catalogue = require("language/catalogue")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local phrase = require("core/phrase")

local locale = journal.exclude_from_snapshot {}

local MAX_BYTES, MAX_WARNINGS = 100000, 200

---@class Locale
---@field tag string
---@field is_rtl boolean
---@field chain Language[] Where a message is looked for, in order.
---@field languages Languages
---@field chosen string? What the game had asked for.
---@field controls string? What the names of controls depended on, once one of them has been shown.

---@type { tag: string? } The game's choice. It is a plain table, so a reload merges it like game data.
locale.choice = {}

---@type Locale?
local current
---@type string[]?
local system_tags
local warned, warning_count = {}, 0

---@type { name_of: (fun(name: string, device: string?): string), state: fun(): string }
local control_names

---The id of the phrases that name a control. No Fluent message can have it.
locale.CONTROL = " control"

---@param name_of fun(name: string, device: string?): string
---@param state fun(): string Changes whenever a name may have.
function locale.set_control_names(name_of, state)
  control_names = { name_of = name_of, state = state }
end

---The player's languages, the favourite first.
---@return string[]
function locale.system_tags()
  if not system_tags then
    local tags = {}
    for tag in string.gmatch(journal.external_text("languages", bindings.system_languages), "%S+") do
      tags[#tags + 1] = tag
    end
    system_tags = tags
  end
  return system_tags
end

---The languages that serve a reader of `tag`, and then the game's own.
---@param tag string
---@return Language[]
function locale.chain_of(tag)
  local languages, chain = catalogue.get(), {}
  for index, found in
    ipairs(bindings.negotiate_languages({ tag, bindings.setting("language") }, languages.tags))
  do
    chain[index] = languages.by_tag[found]
  end
  return chain
end

---It is the same table until the language, its files or the names of controls change.
---@return Locale
function locale.get()
  local languages, chosen = catalogue.get(), locale.choice.tag
  if
    not current
    or current.languages ~= languages
    or current.chosen ~= chosen
    or current.controls and current.controls ~= control_names.state()
  then
    local tags, own = languages.tags, bindings.setting("language")
    local tag = chosen and bindings.negotiate_languages({ chosen }, tags)[1]
      or tags[1] and bindings.negotiate_languages(locale.system_tags(), tags)[1]
      or bindings.negotiate_languages({ own }, tags)[1]
      or tags[1]
      or own
    local is_rtl = select(2, bindings.language_tag(tag))
    current =
      { tag = tag, is_rtl = is_rtl, chain = locale.chain_of(tag), languages = languages, chosen = chosen }
  end
  return current
end

---@param language Language
---@param id string
---@return string? # Plain, if the message needs no values.
function locale.text_in(language, id)
  local text = bindings.format_message(language.strings, id, {})
  return text and (string.gsub(text, "[\1\2]", ""))
end

---@param id string
---@return string?
function locale.find(id)
  for _, language in ipairs(locale.get().chain) do
    local text = locale.text_in(language, id)
    if text then
      return text
    end
  end
end

local warn = bindings.warn

---@param receiver fun(problem: string) Gets what would be a warning.
function locale.divert_warnings(receiver)
  warn = receiver
end

---@param problem string
---@param find_hint? fun(): string
local function warn_once(problem, find_hint)
  if not warned[problem] and warning_count < MAX_WARNINGS and not context.is_dry_run then
    warned[problem], warning_count = true, warning_count + 1
    warn(errors.where() .. problem .. (find_hint and find_hint() or ""))
  end
end

---@param id string
---@return string
local function hint_for(id)
  local chain, ids = locale.get().chain, {}
  for _, file in ipairs(chain[1] and chain[#chain].files or {}) do
    for _, definition in ipairs(bindings.outline_strings(file.bytes)) do
      ids[definition.id] = not string.find(definition.id, "^%-") or nil
    end
  end
  return chain[1] and errors.hint(id, ids)
    or "; add it to " .. bindings.assets_prefix .. "languages/" .. bindings.setting("language") .. ".ftl"
end

---@param text string
---@return string
local function as_text(text)
  return "\1" .. text .. "\2"
end

---A message that has a mistake gives way to a sound one further down the chain.
---@param id string
---@param values table<string, string|number>
---@return string
local function format_message(id, values)
  local flawed
  for _, language in ipairs(locale.get().chain) do
    local text, problem = bindings.format_message(language.strings, id, values)
    if text and not problem then
      return text
    elseif text then
      flawed = flawed or text
      warn_once(string.format("in the message %s of %s: %s", errors.show(id), language.tag, problem))
    end
  end
  if not flawed then
    warn_once("there is no message " .. errors.show(id), function()
      return hint_for(id)
    end)
  end
  return flawed or as_text(id)
end

---@param value table A phrase.
---@return string
function locale.marked_text(value)
  local said, values = phrase.inside(value), {}
  if said.id == locale.CONTROL then
    locale.get().controls = control_names.state()
    return as_text(control_names.name_of(said.values.name, said.values.device))
  end
  for name, item in pairs(said.values) do
    -- src/assets/strings marks each string, unless that begins with the byte 3.
    values[name] = type(item) == "table" and "\3" .. locale.marked_text(item)
      or type(item) == "string" and string.gsub(item, "[\1-\3]", "")
      or item
  end
  local size = 0
  local text = said.id and format_message(said.id, values)
    or string.gsub(said.source, "{%s*([%a_][%w_]*)%s*}", function(name)
      local item = values[name] and tostring(values[name])
      size = size + #(item or "")
      return item and size <= MAX_BYTES and (string.match(item, "^\3(.*)") or as_text(item))
    end)
  return string.sub(text, 1, MAX_BYTES)
end

return locale
