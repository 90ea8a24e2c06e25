-- The `os` that scripts get. The clocks and the time zone are external inputs, so a recording keeps what they gave.

local bindings = require("bindings")
local date_format = require("sandbox/date_format")
local journal = require("core/journal")
local serialize = require("sandbox/serialize")

local library = { difftime = os.difftime }

---@param is_recorded boolean
---@param real string
---@return string
local function record_date(is_recorded, real)
  return is_recorded and bindings.external_date(real) or real
end

---The result of a conversion is recorded, not the zone, since systems also differ in how they spell a date.
---@param question string
---@param real string|number|table|nil
---@return any
local function recorded(question, real)
  local text = serialize.encode({ real }, "the date")
  return serialize.decode(journal.external_text(question, record_date, text))[1]
end

---@return number
local function current_time()
  return journal.external_number("time", os.time())
end

local DATE_FIELDS = { "year", "month", "day", "hour", "min", "sec", "isdst" }

---@param date? table
---@return number?
function library.time(date)
  if date == nil then
    return current_time()
  end
  local fields, question = {}, "time of"
  for _, name in ipairs(type(date) == "table" and DATE_FIELDS or {}) do
    fields[name] = date[name]
    question = question .. " " .. tostring(tonumber(fields[name]) or fields[name] == true)
  end
  return recorded(question, os.time(type(date) == "table" and fields or date))
end

---@return number
function library.clock()
  return journal.external_number("clock", os.clock())
end

---@param form? string
---@param time? number
---@return string|table
function library.date(form, time)
  form, time = form or "%c", time or current_time()
  local real = os.date(form, time)
  if real and type(real) ~= "table" then
    local zone, fields = string.match(form, "^(!?)(.*)")
    real = date_format.spell(zone, fields, time)
  end
  return recorded(string.format("date %s %s", time, form), real)
end

---The environment is the player's own business, and would differ in a replay.
---@return nil
function library.getenv()
  return nil
end

return library
