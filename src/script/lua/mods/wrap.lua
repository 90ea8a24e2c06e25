-- `ms.mod.wrap`, and the guards around functions that mods assign over others. The wraps of one function form a linked
-- chain in load order, with the last mod's outermost and the game's own function innermost. wrap_call.lua runs them.

local bytecode = require("luajit/bytecode")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local sandbox = require("sandbox/globals")
local wrap_call = require("mods/wrap_call")

local call_inner, dispatch = wrap_call.call_inner, wrap_call.dispatch

local wrap = {}

local MAX_LINKS = 2500
-- How many objects, and entries of each, to search for a mod's copy of the function that it has replaced.
local MAX_SEARCHED = 1000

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

---Makes a replacement call the old function through `original`, so that a failure after that call does not repeat it.
---That is looked for in the variables of the replacement and of its helpers, in the tables that those hold, and further
---on under the names that their code has.
---@param fn function
---@param old function
---@param original function
---@return boolean is_found
local function redirect(fn, old, original)
  local owner, names, is_found = ownership.of(fn), {}, false
  local reached, is_reached, is_held = { fn, getfenv(fn), sandbox.env }, { [fn] = true }, {}
  local function reach(value)
    local is_wanted = type(value) == "table" or ownership.of(value) == owner
    if is_wanted and not is_reached[value] and #reached < MAX_SEARCHED then
      reached[#reached + 1], is_reached[value] = value, true
    end
  end
  for _, holder in ipairs(reached) do
    if type(holder) == "function" then
      for name in pairs(bytecode.strings_of(holder)) do
        names[name] = true
      end
      for index = 1, debug.getinfo(holder, "u").nups do
        local _, value = debug.getupvalue(holder, index)
        if value == old then
          is_found = true
          debug.setupvalue(holder, index, original)
        elseif type(value) == "table" or type(value) == "function" then
          is_held[value] = true
          reach(value)
        end
      end
    else
      local count = 0
      for key in next, is_held[holder] and holder or names do
        local value = rawget(holder, key)
        count = count + 1
        if value == old then
          is_found = true
          rawset(holder, key, original)
        elseif names[key] then
          reach(value)
        elseif count > MAX_SEARCHED then
          break
        end
      end
    end
  end
  return is_found
end

---A chain without the outermost link that passes a test.
---@param fn function
---@param is_dropped fun(link: Link): boolean?
---@return function chain, Link? dropped
local function without(fn, is_dropped)
  local link = link_of(fn)
  if link and is_dropped(link) then
    return link.inner, link
  elseif link then
    local dropped
    link.inner, dropped = without(link.inner, is_dropped)
    return fn, dropped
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
    local bottom = not top.is_replacement and new ~= old and top or nil
    while bottom and link_of(bottom.inner) do
      local below = assert(link_of(bottom.inner))
      bottom = bottom.inner ~= old and not below.is_replacement and below or nil
    end
    if bottom and ownership.of(bottom.inner) == bottom.owner then
      bottom.inner = wrap.guarded(old, bottom.inner, key, subject)
    end
    return new
  elseif link_of(new, call_inner) then
    -- The mod has put the old function back, which must not take out the wraps that came after its own.
    local undone = assert(link_of(new, call_inner))
    local chain, dropped = without(old, function(link)
      return link == undone
    end)
    return dropped and chain or undone.inner
  elseif new == old or not owner or ownership.of(old) == owner then
    return new
  end
  local earlier = link_of(old)
  if earlier and earlier.fn == new then
    redirect(new, old, earlier.original)
    return old
  end
  local link = { owner = owner, fn = new, inner = old, key = key, is_replacement = true }
  local claim = new_claim(link, subject or {})
  if not redirect(new, old, link.original) then
    local chain, hidden = without(old, function(other)
      return other.is_replacement and other.owner == owner
    end)
    link.inner, link.hides_inner = chain, true
    if hidden then
      hidden.fn = false
    end
  end
  ownership.claim(subject and owner or false, "wraps", claim)
  return claim.entry_point
end

---Removes a wrap whose mod is switched off. A reference to the old chain still works, and skips this link.
---@param claim WrapClaim
function wrap.remove(claim)
  -- A merge may have given the link to a mod that is still active.
  local link = claim.link
  if not ownership.running[link.owner] or not ownership.running[ownership.of(link.fn) or link.owner] then
    link.fn = false
    wrap.detach(claim)
  end
end

return wrap
