-- `ms.http`.

local addresses = require("network/addresses")
local bindings = require("bindings")
local check = require("core/check")
local connections = require("network/connections")
local errors = require("core/errors")
local json = require("storage/json")
local opaque = require("core/opaque")
local outside = require("core/outside")
local ownership = require("core/ownership")
local runs = require("entity/runs")

local http = {}

http.METHODS =
  { GET = true, HEAD = true, POST = true, PUT = true, PATCH = true, DELETE = true, OPTIONS = true }
http.KEYS = {}
for key in string.gmatch("method headers query body json form timeout max_size owner", "%S+") do
  http.KEYS[key] = true
end

local Request = opaque.type("request", {
  done = function(request)
    return request.is_done == true
  end,
  reply = function(request)
    return request.result
  end,
}, { cancel = connections.cancel })
http.members = Request.members
runs.add_awaitable(Request)

---@param options table
---@return string? body, string? content_type
local function body_of(options)
  if (options.body and 1 or 0) + (options.json ~= nil and 1 or 0) + (options.form and 1 or 0) > 1 then
    errors.fail("give only one of body, json and form")
  elseif options.json ~= nil then
    return json.api.encode(options.json), "application/json"
  elseif options.form then
    return addresses.encode_fields(options.form, "form"), "application/x-www-form-urlencoded"
  elseif type(options.body) == "table" then
    check.refuse("body", "a string", options.body, " (send a table as json or form)")
  end
  return options.body ~= nil and check.string(options.body, "body") or nil, nil
end

---@param call string
---@param method string?
---@param url any
---@param options any
---@param callback any
---@return table
local function send(call, method, url, options, callback)
  if type(options) == "function" and callback == nil then
    options, callback = nil, options
  end
  options = check.options(options, call, http.KEYS)
  if method and options.method then
    errors.fail("%s takes no method; use ms.http.request", call)
  end
  local request, body, content_type = connections.new(url, "http", options), body_of(options)
  request.method = method or string.upper(check.string(options.method or "GET", "method"))
  check.choice(request.method, "method", http.METHODS)
  if body and (request.method == "GET" or request.method == "HEAD") then
    errors.fail("a %s request has no body; use query, or ms.http.post", request.method)
  elseif body and #body > connections.MAX_BYTES then
    errors.fail("a request's body may have %d bytes at most, and this has %d", connections.MAX_BYTES, #body)
  end
  request.body, request.headers["content-type"] = body or "", request.headers["content-type"] or content_type
  request.callback = callback ~= nil and ownership.on_behalf(check.func(callback, "the callback")) or nil
  connections.post(request, { kind = "open" })
  return Request.new(request)
end

---@param headers table<string, string>
---@param body string
---@return any # Nil unless it is sound JSON, and says so.
function http.json_in(headers, body)
  if string.find(string.lower(headers["content-type"] or ""), "^[^;]*json") then
    local value, _, problem = bindings.parse_data("json", body)
    if not problem then
      return value
    end
  end
end

connections.set_receiver("request", function(request, event)
  local reply =
    { ok = false, url = request.url, body = "", headers = {}, error = event.cause, message = event.message }
  if event.what == "reply" then
    reply.status, reply.url, reply.headers, reply.body =
      event.status, event.url, event.headers, bindings.bytes_of_payload(event.body)
    reply.ok, reply.json = event.status >= 200 and event.status < 300, http.json_in(reply.headers, reply.body)
    if not reply.ok then
      reply.error, reply.message =
        "status", string.format("%s: it answered with status %d", request.host, event.status)
    end
  end
  request.result = reply
  connections.finish(request)
  connections.notify(request, request.callback, reply)
end)

http.api = { encode = addresses.encode }

for name, method in pairs { get = "GET", post = "POST", request = false } do
  http.api[name] = function(url, options, callback)
    return (send("ms.http." .. name, method or nil, url, options, callback))
  end
end

function http.api.allows(given)
  local scheme = string.find(string.lower(check.string(given, "the address")), "^ws") and "ws" or "http"
  return not addresses.refusal(outside.actor(), addresses.read(given, scheme))
end

return http
