-- `ms.mod.wrap`, and the guards around functions that mods assign over others. The wraps of one function form a linked
-- chain in load order, with the last mod's outermost and the game's own function innermost. wrap_call.lua runs them.

local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local wrap_call = require("mods/wrap_call")

local call_inner, dispatch = wrap_call.call_inner, wrap_call.dispatch

local wrap = {}

local MAX_LINKS = 2500
-- How many entries of a table to search for a mod's copy of the function that it has replaced.
local MAX_SEARCHED_ENTRIES = 1000

---@class Link
---@field owner string|false
---@field fn function|false False once it has been removed.
---@field inner function
---@field key any
---@field original function Calls `inner`. It is the first argument of a wrap.
---@field is_replacement? boolean `fn` was assigned over `inner`, and so takes no `original`.
---@field hides_inner? boolean A replacement that is not known to call the old function.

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

---The link behind a closure of `make_entry_point`, or nil. Relies on the order of that closure's upvalues.
---@param fn any
---@param called? function What the closure calls. By default it must be the entry point.
---@return Link?
local function link_of(fn, called)
  local is_link = type(fn) == "function"
    and getfenv(fn) == _G
    and select(2, debug.getupvalue(fn, 1)) == (called or dispatch)
  return is_link and select(2, debug.getupvalue(fn, 2)) or nil
end
wrap.link_of = link_of

---@class WrapClaim
---@field link Link
---@field entry_point function
---@field subject table
---@field serial? integer Its creation order. Set only for a wrap created during play.

local made_in_play = journal.exclude_from_snapshot { count = 0 }

---Inserts a link into its chain, inside the wraps of later mods.
---@param claim WrapClaim
function wrap.attach(claim)
  local own, subject = claim.link, claim.subject
  local inner, outer = subject[own.key], nil
  local link = not own.is_replacement and link_of(inner)
  while link and not link.is_replacement and mod_plan.rank_of(link.owner) > mod_plan.rank_of(own.owner) do
    outer, inner, link = link, link.inner, link_of(link.inner)
  end
  own.inner = inner
  if outer then
    outer.inner = claim.entry_point
  elseif type(inner) == "function" then
    subject[own.key] = claim.entry_point
  end
end

---Removes a link from its chain. Returns whether it was in the chain.
---@param claim WrapClaim
---@return boolean
function wrap.detach(claim)
  local own, subject = claim.link, claim.subject
  -- An entity may have been destroyed, and a variable may have been edited away.
  local _, fn = pcall(function()
    return subject[own.key]
  end)
  local link = link_of(fn)
  if link == own then
    subject[own.key] = own.inner
    return true
  end
  while link and link_of(link.inner) ~= own do
    link = link_of(link.inner)
  end
  if link then
    link.inner = own.inner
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

---@param link table
---@param subject table
---@return WrapClaim
local function new_claim(link, subject)
  made_in_play.count = made_in_play.count + 1
  local claim = { link = link, entry_point = make_entry_point(link), subject = subject }
  claim.serial = not context.build_log and made_in_play.count or nil
  return claim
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
  local claim = new_claim({ owner = owner, fn = fn, inner = inner, key = key }, subject)
  wrap.attach(claim)
  ownership.claim(owner, "wraps", claim)
end

---@type fun(subject: table): boolean
local is_shared

---@param test fun(subject: table): boolean Whether a table is known to code other than the running mod's.
function wrap.set_shared_test(test)
  is_shared = test
end

---Makes a replacement call the old function through `original`, so that a failure after that call does not repeat it.
---It is looked for where mods keep it: in a variable, or in a table that a variable holds.
---@param fn function
---@param old function
---@param original function
---@param subject? table Not searched.
---@return boolean is_found
local function redirect(fn, old, original, subject)
  local holders, is_found = { getfenv(fn) }, false
  for index = 1, debug.getinfo(fn, "u").nups do
    local _, value = debug.getupvalue(fn, index)
    if value == old then
      is_found = true
      debug.setupvalue(fn, index, original)
    end
    holders[#holders + 1] = type(value) == "table" and value ~= subject and value or nil
  end
  for _, holder in ipairs(holders) do
    local count = 0
    for key, value in next, holder do
      count = count + 1
      if value == old and not is_shared(holder) then
        is_found = true
        rawset(holder, key, original)
      elseif count > MAX_SEARCHED_ENTRIES then
        break
      end
    end
  end
  return is_found
end

---A chain without one mod's earlier replacement, which a newer one hides.
---@param fn function
---@param owner string
---@return function
local function without_replacement_by(fn, owner)
  local link = link_of(fn)
  if link and link.is_replacement and link.owner == owner then
    link.fn = false
    return link.inner
  elseif link then
    link.inner = without_replacement_by(link.inner, owner)
  end
  return fn
end

---What to store where `new` has been assigned over `old`. A mod's function gets a guard that falls back on the old one.
---@param old function
---@param new function
---@param key any
---@param subject? table Where it is stored, if the guard is to be taken out when its mod goes.
---@return function
function wrap.guarded(old, new, key, subject)
  local top, owner = link_of(new), ownership.of(new)
  if top then
    -- The mod may have replaced the function, and then wrapped it.
    local bottom = not top.is_replacement and new ~= old and top
    while bottom and link_of(bottom.inner) do
      bottom = bottom.inner ~= old and not link_of(bottom.inner).is_replacement and link_of(bottom.inner)
    end
    if bottom and ownership.of(bottom.inner) == bottom.owner then
      bottom.inner = wrap.guarded(old, bottom.inner, key, subject)
    end
    return new
  elseif link_of(new, call_inner) then
    return link_of(new, call_inner).inner
  elseif new == old or not owner or ownership.of(old) == owner then
    return new
  end
  local earlier = link_of(old)
  if earlier and earlier.fn == new then
    redirect(new, old, earlier.original, subject)
    return old
  end
  local link = { owner = owner, fn = new, inner = old, key = key, is_replacement = true }
  local claim = new_claim(link, subject or {})
  if not redirect(new, old, link.original, subject) then
    link.inner, link.hides_inner = without_replacement_by(old, owner), true
  end
  ownership.claim(subject and owner or false, "wraps", claim)
  return claim.entry_point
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
