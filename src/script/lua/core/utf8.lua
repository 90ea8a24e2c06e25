-- The `utf8` library, as Lua 5.3 defines it. LuaJIT has none.

local check = require("core/check")
local errors = require("core/errors")

local byte, char, floor = string.byte, string.char, math.floor

local utf8 = { charpattern = "[%z\1-\127\194-\244][\128-\191]*" }

-- By the number of continuation bytes: the lead byte's prefix, and the lowest code point that needs that many.
local MARKERS = { 0xC0, 0xE0, 0xF0 }
local LOWEST = { 0x80, 0x800, 0x10000 }

---@param text string
---@param index integer
---@return boolean
local function is_continuation(text, index)
  local value = byte(text, index) or 0
  return value >= 0x80 and value < 0xC0
end

---@param text string
---@param index integer
---@return integer? code, integer next_index
local function decode(text, index)
  local code = byte(text, index)
  if code < 0x80 then
    return code, index + 1
  end
  local extra = code >= 0xF0 and 3 or code >= 0xE0 and 2 or 1
  code = code - MARKERS[extra]
  for following = index + 1, index + extra do
    if not is_continuation(text, following) then
      return nil, index
    end
    code = code * 64 + byte(text, following) - 0x80
  end
  if code < LOWEST[extra] or code > 0x10FFFF or (code >= 0xD800 and code < 0xE000) then
    return nil, index
  end
  return code, index + extra + 1
end

---@param text any
---@param index any
---@param low integer
---@param beyond integer How far past the end of the text the index may be.
---@return integer
local function check_position(text, index, low, beyond)
  check.string(text, "the text")
  index = check.whole(index, "the position", -2 ^ 53)
  index = index < 0 and math.max(#text + index + 1, 0) or index
  if index < low or index > #text + beyond then
    errors.fail("position %d is out of bounds for a string of %d bytes", index, #text)
  end
  return index
end

---@param text string
---@param index integer
---@return integer code, integer next_index
local function decode_or_fail(text, index)
  local code, after = decode(text, index)
  if not code then
    errors.fail("invalid UTF-8 code at byte %d", index)
  end
  return code or 0, after
end

function utf8.char(...)
  local pieces = { ... }
  for index = 1, select("#", ...) do
    local code, tail = check.whole(pieces[index], "a code point", 0, 0x10FFFF), ""
    local extra = code >= LOWEST[3] and 3 or code >= LOWEST[2] and 2 or code >= LOWEST[1] and 1 or 0
    for _ = 1, extra do
      code, tail = floor(code / 64), char(0x80 + code % 64) .. tail
    end
    pieces[index] = char((MARKERS[extra] or 0) + code) .. tail
  end
  return table.concat(pieces)
end

function utf8.codepoint(text, first, last)
  local index, codes = check_position(text, first or 1, 1, math.huge), {}
  last = check_position(text, last or index, 0, 0)
  while index <= last do
    codes[#codes + 1], index = decode_or_fail(text, index)
  end
  return unpack(codes)
end

function utf8.len(text, first, last)
  local index, count = check_position(text, first or 1, 1, 1), 0
  last = check_position(text, last or -1, 0, 0)
  while index <= last do
    local code, after = decode(text, index)
    if not code then
      return nil, index
    end
    index, count = after, count + 1
  end
  return count
end

local function next_code(text, previous)
  local index = previous == 0 and 1 or select(2, decode_or_fail(text, previous))
  if index <= #text then
    return index, (decode_or_fail(text, index))
  end
end

function utf8.codes(text)
  return next_code, check.string(text, "the text"), 0
end

function utf8.offset(text, count, from)
  check.whole(count, "the count", -2 ^ 53)
  local index = check_position(text, from or (count >= 0 and 1 or #check.string(text, "the text") + 1), 1, 1)
  if count == 0 then
    while index > 1 and is_continuation(text, index) do
      index = index - 1
    end
    return index
  elseif is_continuation(text, index) then
    errors.fail("position %d is in the middle of a character", index)
  end
  local direction = count > 0 and 1 or -1
  for _ = 1, count > 0 and count - 1 or -count do
    repeat
      index = index + direction
      if index < 1 or index > #text + 1 then
        return nil
      end
    until not is_continuation(text, index)
  end
  return index
end

return utf8
