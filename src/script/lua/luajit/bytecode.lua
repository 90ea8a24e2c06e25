-- Bytecode introspection. A prototype is the code that all closures of one function share.

local jit_util = require("jit.util")

local bytecode = {}

---@param fn function
---@param pc integer
---@return integer
local function opcode(fn, pc)
  return bit.band(jit_util.funcbc(fn, pc) or 0, 0xff)
end

-- The opcodes of `return f(x)` and `return f(...)`, read from samples because they change between versions.
local TAIL_CALLS = {}
for _, sample in ipairs { "return f(x)", "return f(...)" } do
  local compiled = assert(loadstring(sample))
  TAIL_CALLS[opcode(compiled, jit_util.funcinfo(compiled).bytecodes - 1)] = true
end

---The line of a function's tail call, if it has exactly one, or else the line of its definition.
---@param fn function
---@return integer
function bytecode.line_of_tail_call(fn)
  local info, lines = jit_util.funcinfo(fn), {}
  for pc = 1, info.bytecodes - 1 do
    if TAIL_CALLS[opcode(fn, pc)] then
      lines[#lines + 1] = jit_util.funcinfo(fn, pc).currentline
    end
  end
  return #lines == 1 and lines[1] or info.linedefined
end

---The opcodes that any of `samples` compiles to, and `plain` does not.
---@param plain string
---@param samples string[] Like `plain`, each is the body of a function that has the locals `a` and `b`, and an upvalue `u`.
---@return table<integer, true>
local function opcodes_beyond(plain, samples)
  local found = {}
  for index = 1, #samples + 1 do
    local fn =
      assert(loadstring("local u return function(a, b, ...) " .. (samples[index] or plain) .. " end"))()
    for pc = 1, jit_util.funcinfo(fn).bytecodes - 1 do
      found[opcode(fn, pc)] = samples[index] and true
    end
  end
  return found
end

---@param fn function
---@param opcodes table<integer, true>
---@return boolean
local function has_any(fn, opcodes)
  for pc = 1, (jit_util.funcinfo(fn).bytecodes or 0) - 1 do
    if opcodes[opcode(fn, pc)] then
      return true
    end
  end
  return false
end

---Whether a function neither assigns anything but its locals nor calls anything, so that calling it again is harmless.
---@param fn function
---@return boolean
function bytecode.is_pure(fn)
  local effects = opcodes_beyond("a = b a = ... a = nil a = 1 a = 'x' return", {
    "a.x = b a[1] = b a[b] = b x = a u = a u = 1 u = 'x' u = nil a() a(...)",
    "return a()",
    "return a(...)",
  })
  return bytecode.prototype_of(fn) ~= nil and not has_any(fn, effects)
end

---@param fn function A Lua function.
---@return boolean
function bytecode.returns_nothing(fn)
  local samples = { "return a", "return a, b", "return ...", "return a()", "return a(...)" }
  return not has_any(fn, opcodes_beyond("a = b a = ... return", samples))
end

---Whether a line does more with the result of some call than test it.
---@param fn function
---@param line integer
---@return boolean
function bytecode.needs_result_on(fn, line)
  local calls, tests =
    opcodes_beyond("a = b a = ...", { "a() a(...)" }),
    opcodes_beyond("goto x ::x::", { "if a then end if not a then end" })
  for pc = 1, jit_util.funcinfo(fn).bytecodes - 1 do
    -- The top byte is the number of results plus one, or 0 for all.
    local results = bit.rshift(assert(jit_util.funcbc(fn, pc)), 24) - 1
    local is_used = results == -1 or results == 1 and not tests[opcode(fn, pc + 1)]
    if
      jit_util.funcinfo(fn, pc).currentline == line
      and (calls[opcode(fn, pc)] and is_used or TAIL_CALLS[opcode(fn, pc)])
    then
      return true
    end
  end
  return false
end

-- The first constant of a function that sandbox/locals.lua has added to a file.
bytecode.ADDED_MARK = "added by the engine"

---@param fn function
---@return any? proto Nil for a built-in or a Rust function.
function bytecode.prototype_of(fn)
  return (jit_util.funcproto(fn))
end

---Appends a prototype and all that its source nests in it, in the order of the source.
---@param proto any
---@param list any[]
---@return any[] list
function bytecode.list_prototypes(proto, list)
  list[#list + 1] = proto
  for index = 1, jit_util.funcinfo(proto).gcconsts do
    local constant = jit_util.funck(proto, -index)
    if type(constant) == "proto" and jit_util.funck(constant, -1) ~= bytecode.ADDED_MARK then
      bytecode.list_prototypes(constant, list)
    end
  end
  return list
end

---@param proto any
---@return string[]
function bytecode.upvalue_names(proto)
  local names = {}
  for index = 1, jit_util.funcinfo(proto).upvalues do
    names[index] = jit_util.funcuvname(proto, index - 1)
  end
  return names
end

---@param proto any
---@return integer first, integer last
function bytecode.lines_of(proto)
  local info = jit_util.funcinfo(proto)
  return info.linedefined, info.lastlinedefined
end

---A prototype's strings, and the templates of its table constructors.
---@param proto any
---@return table<integer, string|table> # By their negative indices.
function bytecode.constants_of(proto)
  local constants = {}
  for index = -1, -jit_util.funcinfo(proto).gcconsts, -1 do
    local constant = jit_util.funck(proto, index)
    constants[index] = (type(constant) == "string" or type(constant) == "table") and constant or nil
  end
  return constants
end

---The strings that a prototype uses as values, globals and keys.
---@param proto any
---@return table<string, true>
function bytecode.strings_of(proto)
  local strings = {}
  for _, constant in pairs(bytecode.constants_of(proto)) do
    for key in pairs(type(constant) == "table" and constant or { [constant] = true }) do
      strings[key] = true
    end
  end
  return strings
end

---Finds a literal such as `1LL`, which is an FFI value.
---@param code any A function or a prototype.
---@return integer? line The first line of the function that contains one.
function bytecode.line_of_cdata(code)
  local info = jit_util.funcinfo(code)
  for index = 1, info.gcconsts do
    local constant = jit_util.funck(code, -index)
    local line = type(constant) == "cdata" and info.linedefined
      or type(constant) == "proto" and bytecode.line_of_cdata(constant)
    if line then
      return line
    end
  end
end

return bytecode
