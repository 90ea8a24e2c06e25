-- Phrases: what `ms.tr` and `ms.markup` return. One says what to show, and becomes text only when it is shown, so a label
-- that holds one follows the language. They are interned, so a reload, the checksum and `==` treat one like a string.

local check = require("core/check")
local errors = require("core/errors")
local interned = require("core/interned")
local journal = require("core/journal")
local opaque = require("core/opaque")

local phrase = journal.exclude_from_snapshot {}

local MAX_BYTES, MAX_VALUES, MAX_DEPTH, MAX_NUMBER = 100000, 64, 8, 1e15

---@class Phrase
---@field id? string A message's.
---@field source? string Markup.
---@field values table<string, string|number|table>
---@field depth integer

local Phrase = opaque.type("phrase", {}, {})
phrase.inside = Phrase.inside

---@type fun(value: table): string
phrase.plain_text = nil

---@param plain_text fun(value: table): string
function phrase.set_formatter(plain_text)
  phrase.plain_text = plain_text
end

function Phrase.meta.__tostring(self)
  return phrase.plain_text(self)
end

function Phrase.meta.__concat(a, b)
  return (phrase.inside(a) and tostring(a) or a) .. (phrase.inside(b) and tostring(b) or b)
end

---@param value any
---@param name string
---@return string|number|table
local function read_value(value, name)
  if type(value) == "number" then
    -- Minus zero would show its sign.
    return value == 0 and 0 or check.between(value, name, -MAX_NUMBER, MAX_NUMBER)
  elseif type(value) == "boolean" then
    return tostring(value)
  elseif type(value) == "string" and #value > MAX_BYTES then
    errors.fail("%s may have %d bytes at most, and has %d", name, MAX_BYTES, #value)
  elseif type(value) ~= "string" and not phrase.inside(value) then
    check.refuse(name, "a string, a number or a phrase", value, " (show an image with one of ms.text_styles)")
  end
  return value
end

---@param id string?
---@param source string?
---@param given any
---@return table
function phrase.new(id, source, given)
  local text = id or source --[[@as string]]
  local values, depth, pieces = {}, 1, { id and "message" or "markup", #text, text }
  local names = errors.keys_of(given ~= nil and check.table(given, "the values") or {})
  if given and given[1] ~= nil then
    errors.fail("each value needs a name, as in { count = 3 }")
  elseif #names > MAX_VALUES then
    errors.fail("a phrase may have %d values, not %d; pass only those that it shows", MAX_VALUES, #names)
  end
  for _, name in ipairs(names) do
    local value = read_value(given[name], check.text(name, "a value's name"))
    local inner = phrase.inside(value)
    local piece = inner and interned.fingerprint_of(value --[[@as table]])
      or type(value) == "number" and string.format("%a", value)
      or value
    values[name], depth = value, math.max(depth, inner and inner.depth + 1 or 1)
    pieces[#pieces + 1] = table.concat({ #name, name, type(value), #piece, piece }, " ")
  end
  if depth > MAX_DEPTH then
    errors.fail("phrases may be nested %d deep at most", MAX_DEPTH)
  end
  local made = Phrase.new { id = id, source = source, values = values, depth = depth }
  return interned.intern("phrase", table.concat(pieces, " "), made)
end

return phrase
