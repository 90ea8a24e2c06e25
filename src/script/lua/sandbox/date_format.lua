-- Spells a format of `os.date` as GNU's C library does. Windows' has only the fields of C89, and only GNU's has the flags.

local date_format = {}

---@alias CalendarDate { year: integer, yday: integer, wday: integer, hour: integer, min: integer }

local ABBREVIATIONS = {
  c = "%a %b %e %H:%M:%S %Y",
  D = "%m/%d/%y",
  F = "%Y-%m-%d",
  h = "%b",
  n = "\n",
  r = "%I:%M:%S %p",
  R = "%H:%M",
  t = "\t",
  T = "%H:%M:%S",
}
local WITH_A_SPACE = { e = "d", k = "H", l = "I" }
local PADDING = { ["-"] = "", ["_"] = " ", ["0"] = "0" }

---@param year integer
---@return integer
local function days_in(year)
  return year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0) and 366 or 365
end

---@param date CalendarDate
---@return integer weekday From 1 for Monday.
local function iso_weekday(date)
  return (date.wday - 2) % 7 + 1
end

---A week belongs to the year of its Thursday.
---@param date CalendarDate
---@return integer year
---@return integer week
local function iso_week(date)
  local year, thursday = date.year, date.yday + 4 - iso_weekday(date)
  if thursday < 1 then
    year, thursday = year - 1, thursday + days_in(year - 1)
  elseif thursday > days_in(year) then
    year, thursday = year + 1, thursday - days_in(year)
  end
  return year, math.ceil(thursday / 7)
end

---@param date CalendarDate
---@param time number
---@return string
local function offset_from_utc(date, time)
  local utc = os.date("!*t", time) --[[@as CalendarDate]]
  local days = date.year == utc.year and date.yday - utc.yday or date.year - utc.year
  local minutes = (days * 24 + date.hour - utc.hour) * 60 + date.min - utc.min
  return string.format(
    "%s%02d%02d",
    minutes < 0 and "-" or "+",
    math.abs(minutes) / 60,
    math.abs(minutes) % 60
  )
end

---@type table<string, fun(date: CalendarDate, time: number): string>
local COMPUTED = {
  C = function(date)
    return string.format("%02d", date.year / 100)
  end,
  g = function(date)
    return string.format("%02d", iso_week(date) % 100)
  end,
  G = function(date)
    return tostring((iso_week(date)))
  end,
  P = function(date)
    return date.hour < 12 and "am" or "pm"
  end,
  s = function(_, time)
    return string.format("%d", time)
  end,
  u = function(date)
    return tostring(iso_weekday(date))
  end,
  V = function(date)
    return string.format("%02d", select(2, iso_week(date)))
  end,
  z = offset_from_utc,
}

---A field that is unknown stays as it is.
---@param zone string "!" for UTC.
---@param form string
---@param time number One that the system can convert.
---@return string
function date_format.spell(zone, form, time)
  local date = os.date(zone .. "*t", time) --[[@as CalendarDate]]
  local spelled = string.gsub(form, "%%([-_0^]?)([%d#EO]*.?)", function(flag, field)
    local compute, abbreviated, zero_padded = COMPUTED[field], ABBREVIATIONS[field], WITH_A_SPACE[field]
    local text = compute and compute(date, time)
      or abbreviated and date_format.spell(zone, abbreviated, time)
      or os.date(zone .. "%" .. (zero_padded or field), time)
    if type(text) ~= "string" then
      return nil
    end
    local padding, pad, digits = PADDING[flag] or zero_padded and " ", string.match(text, "^([0 ]+)(%d+)$")
    if padding and pad then
      return string.rep(padding, #pad) .. digits
    end
    return flag == "^" and field ~= "P" and string.upper(text) or text
  end)
  return spelled
end

return date_format
