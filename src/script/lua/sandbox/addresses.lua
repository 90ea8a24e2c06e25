-- What `tostring` and `string.format` show in place of an address: a number that counts the objects shown so far.

local context = require("core/context")
local journal = require("core/journal")

local type, rawget, getmetatable, tostring = type, rawget, debug.getmetatable, tostring

local addresses = {}

local IS_OBJECT = { table = true, ["function"] = true, thread = true }
addresses.IS_OBJECT = IS_OBJECT

---@type table<any, integer>
local numbers = setmetatable({}, { __mode = "k" })
addresses.numbers = numbers
-- A reload does not turn this back, so no number is given out twice.
local latest = journal.exclude_from_snapshot { number = 0 }

---A dry run gets the numbers that the real build got, so the text that it makes from them is the same.
---@return integer
local function new_number()
  local log = context.build_log
  local given = log and (log.inputs.addresses or {})
  local number = log and given and context.is_dry_run and (log.recorded_inputs.addresses or {})[#given + 1]
  if not number then
    number = latest.number + 1
    latest.number = number
  end
  if log and given then
    log.inputs.addresses, given[#given + 1] = given, number
  end
  return number
end

---@param object any
---@return string
local function address_of(object)
  if context.is_looking and not numbers[object] then
    return "not yet numbered"
  end
  numbers[object] = numbers[object] or new_number()
  return string.format("0x%08x", numbers[object])
end

---@param value any
---@return boolean
local function shows_address(value)
  local meta = getmetatable(value)
  return IS_OBJECT[type(value)] and not (meta and rawget(meta, "__tostring"))
end

---@param ... any
---@return string
function addresses.tostring(...)
  if shows_address((...)) then
    return type((...)) .. ": " .. address_of((...))
  end
  return tostring(...)
end

---Formats values of which some may be objects.
---@param form any
---@param ... any
---@return string
function addresses.format(form, ...)
  local values, index = table.pack(...), 0
  local function convert(flags, letter)
    index = index + (letter == "%" and 0 or 1)
    local value = values[index]
    if letter == "p" and IS_OBJECT[type(value)] then
      values[index] = address_of(value)
      return "%" .. flags .. "s"
    elseif (letter == "s" or letter == "q") and shows_address(value) then
      values[index] = addresses.tostring(value)
    end
  end
  form = type(form) == "string" and string.gsub(form, "%%([-+ #%d.]*)(.?)", convert) or form
  return string.format(form, unpack(values, 1, values.n))
end

return addresses
