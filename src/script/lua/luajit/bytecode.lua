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

---@param fn function
---@return any? proto Nil for a built-in or a Rust function.
function bytecode.prototype_of(fn)
  return (jit_util.funcproto(fn))
end

---Appends a prototype and all that are nested in it, in the order of the source.
---@param proto any
---@param list any[]
---@return any[] list
function bytecode.list_prototypes(proto, list)
  list[#list + 1] = proto
  for index = 1, jit_util.funcinfo(proto).gcconsts do
    local constant = jit_util.funck(proto, -index)
    if type(constant) == "proto" then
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
