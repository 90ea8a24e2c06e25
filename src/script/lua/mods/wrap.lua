-- `ms.mod.wrap`. Wraps of one function are a chain of links, from the last mod's in to the game's own code.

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
---@field fn function|false False once its mod is off.
---@field inner function
---@field original? function What `fn` is given, to call `inner` with.
---@field call? Call

---@class Call: any[] Its arguments.
---@field n integer
---@field outer string|false Who was acting.
---@field is_inside? boolean `inner` is running, with just those arguments.
---@field results? table

---@param call Call
---@return boolean
local function are_its_arguments(call, ...)
  for index = 1, math.max(call.n, select("#", ...)) do
    if not rawequal(call[index], (select(index, ...))) then
      return false
    end
  end
  return true
end

local function come_back(call, acting, ...)
  context.mod, call.is_inside, call.results = acting, false, table.pack(...)
  return ...
end

---@param link Link
local function call_inner(link, ...)
  local call, acting = link.call or { n = 0, outer = false }, context.mod
  context.mod, call.is_inside = call.outer, are_its_arguments(call, ...)
  return come_back(call, acting, link.inner(...))
end

---If the wrap has failed, the caller gets what it would have got without it.
---@param link Link
---@param call Call
---@param earlier Call?
local function conclude(link, call, earlier, ok, ...)
  link.call, context.mod = earlier, call.outer
  if ok then
    return ...
  elseif call.is_inside or not link.owner then
    ownership.pass_on((...), false)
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
  return conclude(link, call, earlier, xpcall(callee, failure.capture, link.original, ...))
end
call_stack.dispatcher(dispatch)

---@param link Link
---@return function
local function entrance_of(link)
  link.original = journal.wrapper(function(...)
    return call_inner(link, ...)
  end)
  return journal.wrapper(function(...)
    return dispatch(link, ...)
  end)
end

---@param fn function
---@return Link?
local function link_of(fn)
  local _, first = debug.getupvalue(fn, 1)
  return getfenv(fn) == _G and first == dispatch and select(2, debug.getupvalue(fn, 2)) or nil
end

---@class WrapClaim
---@field link Link
---@field entrance function
---@field subject table
---@field key any
---@field serial? integer For one made in play: how many were before it.

local made_in_play = journal.exclude_from_snapshot { count = 0 }

---Puts a link into its chain, inside those of later mods.
---@param claim WrapClaim
function wrap.attach(claim)
  local inner, outer = claim.subject[claim.key], nil
  local link = type(inner) == "function" and link_of(inner) or nil
  while link and mod_plan.rank_of(link.owner) > mod_plan.rank_of(claim.link.owner) do
    outer, inner, link = link, link.inner, link_of(link.inner)
  end
  claim.link.inner = inner
  if outer then
    outer.inner = claim.entrance
  elseif type(inner) == "function" then
    claim.subject[claim.key] = claim.entrance
  end
end

---Takes a link out of its chain, and says whether it was there.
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

---A merge knows only the chains that builds made, so play's links stay out while it is applied.
---@return WrapClaim[] As they were made.
function wrap.detach_those_of_play()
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
    -- A handler that wraps each time that it runs means one wrap.
    if link.owner == owner and link.fn == fn then
      return
    end
    link, depth = link_of(link.inner), depth + 1
  end
  if depth >= MAX_LINKS then
    errors.fail("a function may have %d wraps at most", MAX_LINKS)
  end
  link, made_in_play.count = { owner = owner, fn = fn, inner = inner }, made_in_play.count + 1
  local claim = { link = link, entrance = entrance_of(link), subject = subject, key = key }
  claim.serial = not context.build_log and made_in_play.count or nil
  wrap.attach(claim)
  ownership.claim(owner, "wraps", claim)
end

---Ends a wrap whose mod is off. Whoever holds the chain from before passes straight through it.
---@param claim WrapClaim
function wrap.remove(claim)
  -- A merge may have given the link to a mod that is still on.
  if not ownership.running[claim.link.owner] then
    claim.link.fn = false
    wrap.detach(claim)
  end
end

return wrap
