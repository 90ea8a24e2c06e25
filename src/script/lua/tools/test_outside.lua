-- The methods of `t` that stand in for the world outside: servers, the browser and the motors of gamepads and phones.

local bindings = require("bindings")
local check = require("core/check")
local choices = require("mods/choices")
local connections = require("network/connections")
local errors = require("core/errors")
local http = require("network/http")
local journal = require("core/journal")
local json = require("storage/json")
local mod_plan = require("mods/plan")
local opaque = require("core/opaque")
local outside = require("core/outside")

local test_outside = {}

test_outside.CAUSES = {}
for cause in
  string.gmatch(
    "forbidden unreachable certificate timeout cut_short too_large protocol busy interrupted",
    "%S+"
  )
do
  test_outside.CAUSES[cause] = true
end
test_outside.REPLY_KEYS = { status = true, headers = true, body = true, json = true }

-- What the game has done since the test last asked. A rewind does not take it back.
local seen = journal.timeless(
  "deeds",
  { requests = {}, sockets = {}, links = {}, rumbles = {}, vibrations = {}, peers = {} }
)

---@type fun(request: table): any
local send_request

---@param peer Deed
---@param event table
local function answer(peer, event)
  send_request { request = "input", event = { kind = "network", id = peer.id, event = event } }
end

---@param peer Deed
---@param cause any
local function fail(peer, cause)
  check.choice(cause or "unreachable", "the error", test_outside.CAUSES)
  answer(peer, { what = "failed", cause = cause or "unreachable", detail = "the test has made it fail" })
end

---@param peer Deed
---@param bytes string
---@param event table
local function answer_within_limit(peer, bytes, event)
  if #bytes > peer.max_size then
    return fail(peer, "too_large")
  end
  answer(peer, event)
end

local request_getters = opaque.getters("method", "url", "headers", "body", "cancelled")

function request_getters.query(request)
  return bindings.decode_form(string.match(request.url, "%?(.*)") or "")
end

function request_getters.form(request)
  return bindings.decode_form(request.body)
end

function request_getters.json(request)
  return http.json_in(request.headers, request.body)
end

local Request = opaque.type("request", request_getters, {
  fail = fail,
  reply = function(request, options)
    options = check.options(options, "reply", test_outside.REPLY_KEYS)
    local body = options.json ~= nil and json.api.encode(options.json)
      or check.string(options.body or "", "body")
    local headers = { ["content-type"] = options.json ~= nil and "application/json" or "text/plain" }
    for name, value in pairs(check.table(options.headers or {}, "headers")) do
      headers[string.lower(check.text(name, "a header's name"))] = check.text(value, "a header's value")
    end
    local status = check.whole(options.status or 200, "status", 200, 599)
    local event = {
      what = "reply",
      status = status,
      url = request.url,
      headers = headers,
      body = bindings.payload_of(body),
    }
    answer_within_limit(request, body, event)
  end,
})

local socket_methods = { fail = fail }

function socket_methods.accept(socket, protocol)
  socket.is_accepted = true
  answer(
    socket,
    { what = "opened", protocol = protocol ~= nil and check.text(protocol, "the protocol") or nil }
  )
end

function socket_methods.send(socket, data, is_binary)
  data = type(data) == "table" and json.api.encode(data) or check.string(data, "the message")
  if not socket.is_accepted then
    socket_methods.accept(socket)
  end
  answer_within_limit(
    socket,
    data,
    { what = "message", data = bindings.payload_of(data), is_binary = is_binary == true }
  )
end

function socket_methods.close(socket, code, reason)
  answer(socket, {
    what = "closed",
    code = check.whole(code or 1000, "the code", 1000, 4999),
    reason = check.text(reason or "", "the reason"),
  })
end

---@param holder table
---@param key string
---@return any[]
local function take(holder, key)
  connections.flush()
  outside.show_to_observer()
  local taken = holder[key]
  holder[key] = {}
  return taken
end

function socket_methods.messages(socket)
  return take(socket, "messages")
end

local Socket = opaque.type("socket", opaque.getters("url", "headers", "closed"), socket_methods)
test_outside.request_members, test_outside.socket_members = Request.members, Socket.members

outside.set_observer(function(deed)
  local peer = seen.peers[deed.id or false]
  if deed.kind == "open" then
    peer = setmetatable({ messages = {}, cancelled = false, closed = false }, { __index = deed })
    seen.peers[deed.id] = peer
    table.insert(deed.method and seen.requests or seen.sockets, (deed.method and Request or Socket).new(peer))
  elseif deed.kind == "link" then
    table.insert(seen.links, deed.text)
  elseif deed.kind == "vibrate" then
    table.insert(seen.vibrations, deed.seconds)
  elseif deed.kind == "rumble" then
    table.insert(
      seen.rumbles,
      { pad = deed.pad, heavy = deed.heavy, light = deed.light, duration = deed.seconds }
    )
  elseif peer and deed.kind == "send" then
    table.insert(peer.messages, deed.text)
  elseif peer then
    peer.cancelled, peer.closed = true, true
  end
end)

---@param methods table<string, function>
---@param send fun(request: table): any
function test_outside.install(methods, send)
  send_request = send
  for _, name in ipairs { "requests", "sockets", "links", "rumbles", "vibrations" } do
    methods[name] = function()
      return take(seen, name)
    end
  end

  function methods.allow_online(id, is_allowed)
    local by_id = mod_plan.current.by_id
    local mod = by_id[id] or errors.fail("there is no mod %s%s", errors.show(id), errors.hint(id, by_id))
    choices.allow_hosts(mod, is_allowed ~= false)
    methods.step(1, 0)
  end
end

return test_outside
