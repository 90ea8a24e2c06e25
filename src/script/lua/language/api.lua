-- `ms.tr`, `ms.markup` and `ms.language`.

local bindings = require("bindings")
local catalogue = require("language/catalogue")
local check = require("core/check")
local errors = require("core/errors")
local locale = require("language/locale")
local opaque = require("core/opaque")
local overrides = require("core/overrides")
local phrase = require("core/phrase")

local language = {}

local MAX_ID_BYTES, MAX_MARKUP_BYTES = 200, 100000

---@param id any
---@param values any
---@return table
function language.tr(id, values)
  if #check.text(id, "the message's id") > MAX_ID_BYTES then
    check.refuse("the message's id", MAX_ID_BYTES .. " bytes at most", id)
  end
  return (phrase.new(id, nil, values))
end

---@param source any
---@param values any
---@return table
function language.markup(source, values)
  if #check.string(source, "the markup") > MAX_MARKUP_BYTES then
    errors.fail("markup may have %d bytes at most, and this has %d", MAX_MARKUP_BYTES, #source)
  end
  return (phrase.new(nil, (string.gsub(source, "[\1-\3]", "")), values))
end

---@param value any
---@param name string
---@return string # In its usual spelling.
function language.check_tag(value, name)
  local tag = bindings.language_tag(check.string(value, name))
  if not tag then
    check.refuse(name, 'a tag such as "en", "ja" or "pt-BR"', value)
  end
  return tag
end

---@type fun()?
local on_choice

---@param listener fun() Called when a script has chosen a language.
function language.set_listener(listener)
  on_choice = listener
end

local CHOICE = overrides.entries_of(locale.choice)

local getters, setters, methods = {}, {}, {}

function getters.current()
  return locale.get().tag
end

function setters.current(_, value)
  overrides.set(CHOICE, "tag", value ~= nil and language.check_tag(value, "the language") or nil)
  assert(on_choice)()
end

function getters.system()
  return locale.system_tags()[1] or bindings.setting("language")
end

function getters.direction()
  return locale.get().is_rtl and "rtl" or "ltr"
end

function getters.available()
  local languages, list = catalogue.get(), {}
  for index, tag in ipairs(languages.tags) do
    list[index] = { value = tag, text = locale.text_in(languages.by_tag[tag], "language-name") or tag }
  end
  return list
end

function methods.has(_, id)
  return locale.find(check.string(id, "the message's id")) ~= nil
end

local Language = opaque.type("language", getters, methods, setters)
language.members = Language.members

---@return table
function language.new()
  return Language.new(true)
end

return language
