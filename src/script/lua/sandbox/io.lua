-- The `io` that scripts get. It reads the game's own files, and what it writes is printed.

local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local files = require("sandbox/files")
local journal = require("core/journal")
local opaque = require("core/opaque")

local library = {}

local NO_ENTRY, BAD_FILE, NOT_PERMITTED = 2, 9, 13
local MAX_PENDING_BYTES = 2 ^ 16

---@class OpenFile
---@field text string
---@field at integer How many bytes have been read.
---@field is_closed? boolean
---@field object? table What scripts hold.
---@field print? fun(line: string) Set for the standard output and error.

---@type { text: string, print: function? } The start of a line that has been written, but not ended.
local pending = journal.exclude_from_snapshot { text = "" }

function library.flush()
  local text, print = pending.text, pending.print
  if text ~= "" and print then
    pending.text = ""
    print(text)
  end
end

---@param file OpenFile
---@return OpenFile
local function open_only(file)
  return file.is_closed and errors.fail("attempt to use a closed file") or file
end

---@param file OpenFile
---@return number?
local function read_number(file)
  local word, after = string.match(file.text, "^%s*([-+]?0[xX]%x+)()", file.at + 1)
  if not word then
    word, after = string.match(file.text, "^%s*([-+]?%d*%.?%d*)()", file.at + 1)
    local exponent = string.match(file.text, "^[eE][-+]?%d+", after) or ""
    word, after = word .. exponent, after + #exponent
  end
  file.at = after - 1
  return tonumber(word)
end

---@param file OpenFile
---@param form any
---@return string|number|nil
local function read_one(file, form)
  local text, first = file.text, file.at + 1
  local kind = type(form) == "string" and string.match(form, "^%*?([nalL])")
  if kind == "n" then
    return read_number(file)
  elseif not kind and not (type(form) == "number" and form >= 0) then
    check.refuse("read's format", 'a count, "*l", "*L", "*n" or "*a"', form)
  elseif first > #text then
    return kind == "a" and "" or nil
  end
  local newline = kind and kind ~= "a" and string.find(text, "\n", first, true)
  file.at = newline or math.min(kind and #text or file.at + math.floor(form), #text)
  return string.sub(text, first, newline and kind == "l" and newline - 1 or file.at)
end

local methods = {}

---@param file OpenFile
function methods.read(file, ...)
  local results = {}
  for index = 1, math.max(select("#", ...), 1) do
    results[index] = read_one(open_only(file), select(index, ...) or "l")
    if results[index] == nil then
      return unpack(results, 1, index)
    end
  end
  return unpack(results)
end

---@param file OpenFile
function methods.lines(file, ...)
  local forms = { ... }
  open_only(file)
  return function()
    return methods.read(file, unpack(forms))
  end
end

---@param file OpenFile
function methods.seek(file, from, offset)
  local start = check.choice(from or "cur", "seek's origin", { set = 0, cur = file.at, ["end"] = #file.text })
  local at = start + check.whole(offset or 0, "seek's offset", -2 ^ 53)
  if at < 0 then
    return nil, "Invalid argument", 22
  end
  open_only(file).at = at
  return at
end

---@param file OpenFile
function methods.close(file)
  open_only(file).is_closed = not file.print
  return true
end

---@param file OpenFile
function methods.write(file, ...)
  if not open_only(file).print then
    return nil, "the game's files are read-only; keep data with ms.save", BAD_FILE
  end
  local pieces = { ... }
  for index = 1, select("#", ...) do
    pieces[index] = type(pieces[index]) == "number" and pieces[index]
      or check.string(pieces[index], "what is written")
  end
  if not context.is_dry_run then
    if pending.print ~= file.print or #pending.text > MAX_PENDING_BYTES then
      library.flush()
    end
    local text, first = pending.text .. table.concat(pieces), 1
    local newline = string.find(text, "\n", 1, true)
    while newline do
      file.print(string.sub(text, first, newline - 1))
      first, newline = newline + 1, string.find(text, "\n", newline + 1, true)
    end
    pending.text, pending.print = string.sub(text, first), file.print
  end
  return file.object
end

---@param file OpenFile
function methods.flush(file)
  return open_only(file).object
end

function methods.setvbuf()
  return true
end

local File = opaque.type("file", {}, methods)

---@param file OpenFile
---@return table
local function new_file(file)
  file.object = File.new(file)
  return file.object
end

---@param prefix string The folder of the mod that it is for, or "".
---@param print fun(line: string)
---@return table
function library.make(prefix, print)
  local io = { stdin = new_file { text = "", at = 0 } }
  io.stdout, io.stderr =
    new_file { text = "", at = 0, print = print }, new_file { text = "", at = 0, print = print }
  local stdin, stdout = io.stdin, io.stdout

  function io.open(path, mode)
    check.string(path, "the path")
    if string.find(check.string(mode or "r", "the mode"), "[^rbt]") then
      return nil, path .. ": the game's files are read-only; keep data with ms.save", NOT_PERMITTED
    end
    local bytes, problem = files.find(path, prefix)
    if not bytes then
      return nil, problem, NO_ENTRY
    end
    -- Text mode is the same on every system, so that a file saved on Windows has the same lines everywhere.
    local text = string.find(mode or "r", "b") and bytes
      or string.gsub(string.gsub(bytes, "^\239\187\191", ""), "\r\n", "\n")
    return new_file { text = text, at = 0 }
  end
  local open = io.open

  function io.lines(path, ...)
    ---@type table?, string?
    local file, problem = stdin, nil
    if path ~= nil then
      file, problem = open(path)
    end
    return (file or errors.fail("%s", problem)):lines(...)
  end

  function io.type(value)
    local file = File.inside(value)
    return file and (file.is_closed and "closed file" or "file")
  end

  function io.read(...)
    return stdin:read(...)
  end

  function io.write(...)
    return stdout:write(...)
  end

  function io.flush()
    return stdout
  end

  function io.close(file)
    return (file or stdout):close()
  end
  return io
end

return library
