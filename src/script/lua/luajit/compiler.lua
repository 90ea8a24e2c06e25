-- Control of the JIT compiler. None of it changes what a script does, so another VM can make these do nothing.

local bindings = require("bindings")

local compiler = {}

-- A browser has only the interpreter.
local has_compiler = jit.opt ~= nil
local set_options = has_compiler and jit.opt.start or function() end

compiler.pause = jit.off

---Compiled code reports no lines, so it stays off while a debugger or coverage wants them.
function compiler.resume()
  if has_compiler and not bindings.is_traced() then
    jit.on()
  end
end

---Throws away all compiled code.
compiler.flush = jit.flush

---Keeps a function in the interpreter.
---@param fn function
function compiler.never_compile(fn)
  jit.off(fn)
end

---Raises the trace and machine code limits. The defaults run out before a game with hundreds of handlers is compiled.
function compiler.raise_limits()
  set_options("maxtrace=16000", "maxmcode=65536", "sizemcode=256", "maxside=200")
  set_options("maxrecord=8000", "maxirconst=2000", "maxsnap=1000")
end

---Raises the JIT's hotness thresholds, or restores LuaJIT's defaults.
---@param is_reluctant boolean
function compiler.set_high_thresholds(is_reluctant)
  if is_reluctant then
    set_options("hotloop=400", "hotexit=100")
  else
    set_options("hotloop=56", "hotexit=10")
  end
end

---A copy of a function that is compiled separately from it. The function may have no upvalues.
---@param fn function
---@return function
function compiler.clone(fn)
  return (assert(loadstring(string.dump(fn))))
end

return compiler
