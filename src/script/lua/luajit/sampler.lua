-- LuaJIT's sampling profiler, and its reports of traces that it could not compile.

local jit_profile = require("jit.profile")
local jit_util = require("jit.util")

local sampler = {}

-- The language server has no definition of `jit.attach`.
local attach = rawget(jit, "attach")

---@param is_script fun(fn: function): boolean
---@param on_sample fun(thread: thread, samples: integer)
---@param on_abort fun(line: string) Gets the last line of a script that the trace had reached.
function sampler.start(is_script, on_sample, on_abort)
  local last_line
  jit.flush()
  attach(function(what)
    if what == "abort" and last_line then
      on_abort(last_line)
    end
    last_line = nil
  end, "trace")
  attach(function(_, fn, pc)
    if is_script(fn) then
      last_line = debug.getinfo(fn, "S").short_src
        .. ":"
        .. jit_util.funcinfo(fn, math.max(pc, 0)).currentline
    end
  end, "record")
  jit_profile.start("fi1", on_sample)
end

sampler.stop = jit_profile.stop

return sampler
