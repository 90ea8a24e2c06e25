-- Serialises plain data to one line of text, and back. Decoding runs no code. docs/saves.md has the format.

local errors = require("core/errors")
local store = require("entity/store")
local utf8 = require("core/utf8")

local serialize = {}

local MAX_DEPTH = 100
serialize.MAX_BYTES = 16 * 2 ^ 20

local ESCAPES, BYTES = {}, {}
for byte = 0, 255 do
  ESCAPES[string.char(byte)], BYTES[string.format("%02x", byte)] =
    string.format("\\%02x", byte), string.char(byte)
end

---@param text string
---@return string
function serialize.quote(text)
  local is_readable = not string.find(text, "[\128-\255]")
    or utf8.len(text) and not string.find(text, "\237[\160-\191]")
  return '"' .. string.gsub(text, is_readable and '[%c"\\]' or '[%c"\\\128-\255]', ESCAPES) .. '"'
end

---@param quoted string Without its quotes.
---@return string
function serialize.unquote(quoted)
  return (string.gsub(quoted, "\\(%x%x)", BYTES))
end

local RANKS = { number = 1, string = 2, boolean = 3 }

---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then
    return RANKS[type(a)] < RANKS[type(b)]
  end
  return type(a) == "boolean" and b and not a or type(a) ~= "boolean" and a < b
end

---@param value any
---@param name string The root of the key path in error messages.
---@return string
function serialize.encode(value, name)
  local pieces, bytes, path, open = {}, 0, {}, {}

  local function refuse(problem)
    local shown = name
    for _, key in ipairs(path) do
      shown = shown
        .. (
          type(key) == "string" and string.find(key, "^[%a_][%w_]*$") and "." .. key
          or "[" .. errors.show(key) .. "]"
        )
    end
    errors.fail("cannot save %s: %s", #shown > 200 and string.sub(shown, 1, 200) .. "..." or shown, problem)
  end

  local function put(piece)
    pieces[#pieces + 1], bytes = piece, bytes + #piece + 1
    if bytes > serialize.MAX_BYTES then
      refuse(string.format("a save may hold %d MB at most", serialize.MAX_BYTES / 2 ^ 20))
    end
  end

  local function write(item)
    local kind = type(item)
    if kind == "string" then
      return put(#item > serialize.MAX_BYTES and item or serialize.quote(item))
    elseif kind == "number" then
      local short = string.format("%.14g", item)
      return put(tonumber(short) == item and short or string.format("%.17g", item))
    elseif kind == "boolean" then
      return put(tostring(item))
    elseif
      kind ~= "table"
      or store.is_entity(item)
      or rawget(debug.getmetatable(item) or {}, "__metatable")
    then
      refuse(
        "it is "
          .. errors.show(item)
          .. ", and a save holds only numbers, strings, booleans and tables of them"
      )
    elseif open[item] then
      refuse("it is a table that contains itself (a cycle)")
    elseif #path >= MAX_DEPTH then
      refuse(string.format("tables may be nested %d deep at most", MAX_DEPTH))
    end
    local keys = {}
    for key in next, item do
      if not RANKS[type(key)] then
        refuse("it has " .. errors.show(key) .. " as a key")
      end
      keys[#keys + 1] = key
    end
    table.sort(keys, precedes)
    open[item] = true
    put("{")
    for _, key in ipairs(keys) do
      write(key)
      path[#path + 1] = key
      write(rawget(item, key))
      path[#path] = nil
    end
    put("}")
    open[item] = nil
  end

  write(value)
  return table.concat(pieces, " ")
end

local WORDS = { ["true"] = true, ["false"] = false, inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

---@param text string
---@return any
function serialize.decode(text)
  local at = 1
  local function refuse()
    errors.fail("a saved value is not in the form of a save, at its byte %d", at)
  end

  local function read(depth)
    local quoted, after = string.match(text, '^"([^"]*)" ?()', at)
    if quoted then
      at = after
      return serialize.unquote(quoted)
    end
    local word
    word, at = string.match(text, "^([^ ]*) ?()", at)
    if word ~= "{" or depth > MAX_DEPTH then
      local value = WORDS[word]
      return value == nil and (tonumber(word) or refuse()) or value
    end
    local item = {}
    while string.byte(text, at) ~= 125 do
      local key = read(depth + 1) --[[@as string]]
      if key ~= key then
        refuse()
      end
      item[key] = read(depth + 1)
    end
    at = at + 2
    return item
  end
  return read(0)
end

return serialize
