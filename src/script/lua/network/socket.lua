-- `ms.websocket`.

local bindings = require("bindings")
local check = require("core/check")
local connections = require("network/connections")
local errors = require("core/errors")
local json = require("storage/json")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local runs = require("entity/runs")

local socket = {}

local MAX_UNREAD, MAX_REASON_BYTES, NORMAL_CLOSURE = 10000, 123, 1000
local CALLBACKS = { "on_open", "on_message", "on_close" }

socket.KEYS = {}
for key in string.gmatch("headers query protocols timeout max_size owner on_open on_message on_close", "%S+") do
  socket.KEYS[key] = true
end

local getters = opaque.getters("protocol", "ending")

function getters.state(connection)
  return connection.is_done and "closed" or connection.is_open and "open" or "connecting"
end

---@param connection Connection
---@param data string
---@param is_binary boolean
---@return boolean is_sent
local function send(connection, data, is_binary)
  if #data > connections.MAX_BYTES then
    errors.fail("a message may have %d bytes at most, and this has %d", connections.MAX_BYTES, #data)
  elseif connection.is_done or not connections.may_use(connection) then
    return false
  end
  connections.post(connection, { kind = "send", text = data, is_binary = is_binary })
  return true
end

---@param connection Connection
---@param event table
local function finish(connection, event)
  connection.ending =
    { code = event.code, reason = event.reason, error = event.cause, message = event.message }
  connections.finish(connection)
  connections.notify(connection, connection.on_close, connection.object, connection.ending)
end

local methods = {}

function methods.send(connection, data)
  data = type(data) == "table" and json.api.encode(data) or check.string(data, "the message")
  if bindings.to_valid_utf8(data) ~= data then
    errors.fail("this message is not UTF-8; send it with send_bytes")
  end
  return (send(connection, data, false))
end

function methods.send_bytes(connection, data)
  return (send(connection, check.string(data, "the message"), true))
end

function methods.close(connection, code, reason)
  code = code ~= nil and code ~= NORMAL_CLOSURE and check.whole(code, "a code other than 1000", 3000, 4999)
    or NORMAL_CLOSURE
  if #check.text(reason or "", "the reason") > MAX_REASON_BYTES then
    check.refuse("the reason", MAX_REASON_BYTES .. " bytes at most", reason)
  elseif not connection.is_done then
    connections.post(connection, { kind = "close", code = code, text = reason or "" })
    finish(connection, { code = code, reason = reason or "" })
  end
end

function methods.receive(connection)
  runs.check_in_task("receive")
  if connection.on_message then
    errors.fail("this socket gives its messages to on_message; leave that out to use receive")
  end
  local unread = connection.unread
  runs.wait(function()
    return unread[1] or connection.is_done
  end)
  local message = table.remove(unread, 1)
  if message then
    connection.unread_bytes = connection.unread_bytes - #message.data
    return message.data, message.is_binary
  end
end

local Socket = opaque.type("socket", getters, methods)
socket.members = Socket.members

connections.set_receiver("socket", function(connection, event)
  local object = connection.object
  if event.what == "opened" then
    connection.is_open, connection.protocol = true, event.protocol
    return connections.notify(connection, connection.on_open, object)
  elseif event.what == "message" then
    local data = bindings.bytes_of_payload(event.data)
    if connection.on_message then
      return connections.notify(connection, connection.on_message, object, data, event.is_binary)
    elseif #connection.unread < MAX_UNREAD and connection.unread_bytes < connections.MAX_BYTES then
      table.insert(connection.unread, { data = data, is_binary = event.is_binary })
      connection.unread_bytes = connection.unread_bytes + #data
      return
    end
    connections.post(connection, { kind = "cancel" })
    event = {
      cause = "busy",
      message = connection.host .. ": too many of its messages are unread; use on_message or receive",
    }
  end
  finish(connection, event)
end)

---@param url any
---@param options any
---@return table
function socket.open(url, options)
  options = check.options(options, "ms.websocket", socket.KEYS)
  local connection, protocols = connections.new(url, "ws", options), {}
  for index, name in ipairs(check.table(options.protocols or {}, "protocols")) do
    protocols[index] = string.match(check.string(name, "a protocol"), "^[%w._+-]+$")
      or check.refuse("a protocol", "letters, digits and . _ + -", name)
  end
  connection.headers["sec-websocket-protocol"] = protocols[1] and table.concat(protocols, ", ")
  for _, key in ipairs(CALLBACKS) do
    connection[key] = options[key] ~= nil and ownership.on_behalf(check.func(options[key], key)) or nil
  end
  connection.object, connection.unread, connection.unread_bytes = Socket.new(connection), {}, 0
  connections.post(connection, { kind = "open" })
  return connection.object
end

return socket
