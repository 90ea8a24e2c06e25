-- `ms.mod.wrap`. The wraps of one function form a linked chain in load order, with the last mod's outermost and the
-- game's own function innermost.

local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local failure = require("core/failure")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")

local wrap = {}

local MAX_LINKS = 2500

---@class Link
---@field owner string|false
---@field fn function|false False once its mod is switched off.
---@field inner function
---@field original? function The first argument of `fn`, through which it calls `inner`.
---@field call? Call The call in progress.

---@class Call: any[] One call of a wrap. The array part holds its arguments.
---@field n integer
---@field outer string|false The value of `context.mod` in the caller.
---@field is_forwarding? boolean `inner` is running with unchanged arguments, so an error is not the wrap's fault.
---@field results? table

---@param call Call
---@return boolean
local function has_same_arguments(call, ...)
  for index = 1, math.max(call.n, select("#", ...)) do
    if not rawequal(call[index], (select(index, ...))) then
      return false
    end
  end
  return true
end

local function return_from_inner(call, acting, ...)
  context.mod, call.is_forwarding, call.results = acting, false, table.pack(...)
  return ...
end

---@param link Link
local function call_inner(link, ...)
  local call, acting = link.call or { n = 0, outer = false }, context.mod
  context.mod, call.is_forwarding = call.outer, has_same_arguments(call, ...)
  return return_from_inner(call, acting, link.inner(...))
end

---Finishes a call. If the wrap failed, the caller gets the result of `inner` instead.
---@param link Link
---@param call Call
---@param earlier Call?
local function finish_call(link, call, earlier, ok, ...)
  link.call, context.mod = earlier, call.outer
  if ok then
    return ...
  elseif call.is_forwarding or not link.owner then
    ownership.rethrow((...), false)
  end
  ownership.fail(link.owner --[[@as string]], (...), link.fn or nil)
  if call.results then
    return unpack(call.results, 1, call.results.n)
  end
  return link.inner(unpack(call, 1, call.n))
end

---@param link Link
local function dispatch(link, ...)
  local callee = link.fn
  if not callee or (link.owner and not ownership.running[link.owner]) then
    return link.inner(...)
  end
  local call, earlier = { n = select("#", ...), outer = context.mod, ... }, link.call
  link.call, context.mod = call, link.owner
  return finish_call(link, call, earlier, xpcall(callee, failure.capture, link.original, ...))
end
call_stack.dispatcher(dispatch)

---@param link Link
---@return function
local function make_entry_point(link)
  link.original = journal.wrapper(function(...)
    return call_inner(link, ...)
  end)
  return journal.wrapper(function(...)
    return dispatch(link, ...)
  end)
end

---The link behind a closure that `make_entry_point` returned, or nil. Relies on the order of that closure's upvalues.
---@param fn function
---@return Link?
local function link_of(fn)
  local _, first = debug.getupvalue(fn, 1)
  return getfenv(fn) == _G and first == dispatch and select(2, debug.getupvalue(fn, 2)) or nil
end

---@class WrapClaim
---@field link Link
---@field entry_point function
---@field subject table
---@field key any
---@field serial? integer Its creation order. Set only for a wrap created during play.

local made_in_play = journal.exclude_from_snapshot { count = 0 }

---Inserts a link into its chain, inside the links of later mods.
---@param claim WrapClaim
function wrap.attach(claim)
  local inner, outer = claim.subject[claim.key], nil
  local link = type(inner) == "function" and link_of(inner) or nil
  while link and mod_plan.rank_of(link.owner) > mod_plan.rank_of(claim.link.owner) do
    outer, inner, link = link, link.inner, link_of(link.inner)
  end
  claim.link.inner = inner
  if outer then
    outer.inner = claim.entry_point
  elseif type(inner) == "function" then
    claim.subject[claim.key] = claim.entry_point
  end
end

---Removes a link from its chain. Returns whether it was in the chain.
---@param claim WrapClaim
---@return boolean
function wrap.detach(claim)
  local fn = rawget(claim.subject, claim.key)
  local link = type(fn) == "function" and link_of(fn) or nil
  if link == claim.link then
    rawset(claim.subject, claim.key, claim.link.inner)
    return true
  end
  while link and link_of(link.inner) ~= claim.link do
    link = link_of(link.inner)
  end
  if link then
    link.inner = claim.link.inner
  end
  return link ~= nil
end

---Detaches the wraps created during play while a merge is applied, since it knows only the chains that builds made.
---@return WrapClaim[] detached In creation order.
function wrap.detach_play_wraps()
  local detached = {}
  for _, claims in pairs(ownership.claims) do
    for _, claim in ipairs(claims.wraps or {}) do
      detached[#detached + 1] = claim.serial and wrap.detach(claim) and claim or nil
    end
  end
  table.sort(detached, function(a, b)
    return a.serial < b.serial
  end)
  return detached
end

---@param owner string|false
---@param subject any
---@param key any
---@param fn any
function wrap.add(owner, subject, key, fn)
  local inner, depth = check.table(subject, "wrap's first argument")[key], 0
  if type(inner) ~= "function" then
    errors.fail(
      "cannot wrap %s, which is %s and no function%s",
      errors.show(key),
      errors.show(inner),
      errors.hint(key, subject)
    )
  end
  check.func(fn, "the wrap")
  local link = link_of(inner)
  while link do
    -- Wrapping again with the same function is a no-op, so a handler may do it each time that it runs.
    if link.owner == owner and link.fn == fn then
      return
    end
    link, depth = link_of(link.inner), depth + 1
  end
  if depth >= MAX_LINKS then
    errors.fail("a function may have %d wraps at most", MAX_LINKS)
  end
  link, made_in_play.count = { owner = owner, fn = fn, inner = inner }, made_in_play.count + 1
  local claim = { link = link, entry_point = make_entry_point(link), subject = subject, key = key }
  claim.serial = not context.build_log and made_in_play.count or nil
  wrap.attach(claim)
  ownership.claim(owner, "wraps", claim)
end

---Removes a wrap whose mod is switched off. A reference to the old chain still works, and skips this link.
---@param claim WrapClaim
function wrap.remove(claim)
  -- A merge may have given the link to a mod that is still active.
  if not ownership.running[claim.link.owner] then
    claim.link.fn = false
    wrap.detach(claim)
  end
end

return wrap
