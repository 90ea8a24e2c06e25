-- What requests and sockets share: their options, their way out to the host, and the events that come back.
--
-- A script's call only adds to `outbox`. Ids are given out after the step, and so never during a build. A reload merges
-- the outbox like any list that a build filled: what the real build sent is not sent again, and what an edit or a new mod
-- adds is sent once. So is one whose address it changes.

local addresses = require("network/addresses")
local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local outside = require("core/outside")
local ownership = require("core/ownership")
local store = require("entity/store")

local connections = {}

local MAX_OPEN, DEFAULT_TIMEOUT, DEFAULT_MAX_SIZE = 64, 10, 4 * 2 ^ 20
connections.MAX_BYTES = 64 * 2 ^ 20

---@class Connection
---@field method? string A socket has none.
---@field url string
---@field host string
---@field headers table<string, string>
---@field body string
---@field timeout number
---@field max_size integer
---@field mod string|false
---@field owner? table The entity that it ends with.
---@field id? integer Set once it is sent.
---@field sent_to? string Its `url` then, which an edit may have changed since.
---@field opening? Deed[] What a build has posted for it, to be repeated if an edit changes its address.
---@field waited? number Seconds, until its first event.
---@field is_done? boolean
---@field is_cancelled? boolean
---@field [string] any

---@type { connection: Connection, deed: Deed }[]
local outbox = {}
connections.outbox = outbox

local live = {
  last_id = 0,
  ---@type Connection[] Those that are sent and not done, oldest first.
  open = {},
  ---@type table[] The events of those that could not be sent, for the next tick.
  refusals = {},
}
---@type table<Connection, true> Those that builds have made. Their graphs keep them alive.
local built = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))
local warned = journal.exclude_from_snapshot {}

---@type table<string, fun(connection: Connection, event: table)> For "request" and "socket".
local receivers = {}

---@param kind "request"|"socket"
---@param receive fun(connection: Connection, event: table)
function connections.set_receiver(kind, receive)
  receivers[kind] = receive
end

---@param connection Connection
---@param deed Deed
function connections.post(connection, deed)
  outbox[#outbox + 1] = not context.is_looking and { connection = connection, deed = deed } or nil
  if connection.opening and context.build_log then
    table.insert(connection.opening, deed)
  end
end

---@param problem string
local function warn_once(problem)
  if not context.is_dry_run and not warned[errors.where()] then
    warned[errors.where()] = true
    bindings.warn(errors.where() .. problem)
  end
end

---Whether the running code may send on a socket, which may be another's.
---@param connection Connection
---@return boolean
function connections.may_use(connection)
  local mod = outside.actor()
  if not mod or mod == connection.mod then
    return true
  end
  local refusal, is_mistake = addresses.refusal(mod, connection.url, connection.host)
  if is_mistake then
    warn_once(connection.host .. ": " .. refusal)
  end
  return not refusal
end

---@param url any
---@param scheme "http"|"ws"
---@param options table
---@return Connection
function connections.new(url, scheme, options)
  local connection = {
    headers = addresses.read_headers(options.headers),
    body = "",
    timeout = check.between(options.timeout or DEFAULT_TIMEOUT, "timeout", 0.001, 3600),
    max_size = check.whole(options.max_size or DEFAULT_MAX_SIZE, "max_size", 1, connections.MAX_BYTES),
    mod = outside.actor(),
    opening = context.build_log and {} or nil,
    owner = options.owner ~= nil and store.handles[store.slot_of_argument(options.owner, "owner")] or nil,
  }
  url, connection.host = addresses.read(url, scheme, options.query)
  connection.url = string.match(url, "^[^#]*")
  local refusal, is_mistake = addresses.refusal(connection.mod, url, connection.host)
  if is_mistake then
    warn_once(connection.host .. ": " .. refusal)
  end
  return connection
end

---@param connection Connection
function connections.finish(connection)
  connection.is_done = true
  for index, other in ipairs(live.open) do
    if other == connection then
      table.remove(live.open, index)
      return
    end
  end
end

---@param connection Connection
function connections.cancel(connection)
  if not connection.is_done then
    connection.is_cancelled = true
    connections.finish(connection)
    connections.post(connection, { kind = "cancel" })
  end
end

---@param connection Connection
---@return string? cause, string? detail
local function refusal_of(connection)
  local count, refusal = 0, addresses.refusal(connection.mod, connection.url, connection.host)
  for _, other in ipairs(live.open) do
    count = count + (other.mod == connection.mod and 1 or 0)
  end
  if refusal then
    return "forbidden", refusal
  elseif count >= MAX_OPEN then
    return "busy", MAX_OPEN .. " requests and sockets are open already"
  end
end

---@param connection Connection
local function open(connection)
  connection.sent_to, built[connection] = connection.url, connection.opening and true
  local cause, detail = refusal_of(connection)
  if cause then
    table.insert(live.refusals, { connection, { what = "failed", cause = cause, detail = detail } })
    return
  end
  live.last_id = live.last_id + 1
  connection.id, connection.waited = live.last_id, 0
  live.open[#live.open + 1] = not connection.is_done and connection or nil
  local deed = { kind = "open", id = connection.id, hosts = addresses.hosts_of(connection.mod) }
  for key in string.gmatch("method url headers body timeout max_size", "%S+") do
    deed[key] = connection[key]
  end
  outside.request(deed)
end

---@param connection Connection
local function start_again(connection)
  if connection.id then
    outside.request { kind = "cancel", id = connection.id }
  end
  connections.finish(connection)
  for key in string.gmatch("id sent_to is_done is_open result ending", "%S+") do
    connection[key] = nil
  end
  for _, deed in ipairs(assert(connection.opening)) do
    connections.post(connection, deed)
  end
end

---Turns what scripts have posted into deeds.
function connections.flush()
  for index = 1, #outbox do
    local connection, deed = outbox[index].connection, outbox[index].deed
    outbox[index] = nil
    if deed.kind == "open" and not connection.sent_to and not connection.is_cancelled then
      open(connection)
    elseif deed.kind ~= "open" and connection.id then
      outside.request {
        kind = deed.kind,
        id = connection.id,
        text = deed.text,
        is_binary = deed.is_binary,
        code = deed.code,
      }
    end
  end
end

---@param connection Connection
---@param event table
local function receive(connection, event)
  if not connection.is_done then
    connection.waited = nil
    event.message = event.detail and connection.host .. ": " .. event.detail
    receivers[connection.method and "request" or "socket"](connection, event)
  end
end

---@param id integer
---@param event table A `NetworkEvent` of src/platform/network.
function connections.deliver(id, event)
  for _, connection in ipairs(live.open) do
    if connection.id == id then
      return receive(connection, event)
    end
  end
end

---Calls a script's function, unless the connection's owner is gone.
---@param connection Connection
---@param callee function?
---@param ... any
function connections.notify(connection, callee, ...)
  if callee and (not connection.owner or connection.owner.alive) then
    local outer = context.entity
    context.entity = connection.owner and connection.owner[0] or outer
    ownership.call_any(callee, ...)
    context.entity = outer
  end
end

---An edit may have changed an address, or taken a host off its list.
function connections.follow_merge()
  for connection in pairs(built) do
    if connection.sent_to and connection.sent_to ~= connection.url and not connection.is_cancelled then
      start_again(connection)
    end
  end
  live.has_merged = true
end

---@param dt number
function connections.advance(dt)
  local has_merged = live.has_merged
  live.has_merged = nil
  for _, connection in ipairs(live.open[1] and { unpack(live.open) } or live.open) do
    connection.waited = connection.waited and connection.waited + dt
    local refusal = has_merged and addresses.refusal(connection.mod, connection.url, connection.host)
      or connection.mod and not addresses.hosts_of(connection.mod)[1] and "the mod may no longer go online"
    if refusal then
      connections.post(connection, { kind = "cancel" })
      receive(connection, { what = "failed", cause = "forbidden", detail = refusal })
    elseif not connection.method and connection.owner and not connection.owner.alive then
      connections.cancel(connection)
    end
  end
  if live.refusals[1] then
    local refusals = live.refusals
    live.refusals = {}
    for _, refusal in ipairs(refusals) do
      receive(refusal[1], refusal[2])
    end
  end
end

---@return table<integer, boolean>? # By id: whether its time-out has passed.
function connections.list_open()
  local overdue = live.open[1] and {}
  for _, connection in ipairs(live.open) do
    overdue[connection.id] = (connection.waited or 0) >= connection.timeout - 1e-9
  end
  return overdue
end

return connections
