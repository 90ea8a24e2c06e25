-- Checks addresses and headers, and decides who may reach which host.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local journal = require("core/journal")
local ownership = require("core/ownership")

local addresses = journal.exclude_from_snapshot {}

local MAX_URL_BYTES, MAX_HEADER_BYTES = 8192, 32768

-- These describe the connection itself.
local RESERVED_HEADERS = {}
for name in
  string.gmatch(
    "host content-length transfer-encoding connection keep-alive upgrade te trailer expect",
    "%S+"
  )
do
  RESERVED_HEADERS[name] = true
end

---@param value any
---@param name string
---@return string
local function as_text(value, name)
  return (type(value) == "number" or type(value) == "boolean") and tostring(value)
    or check.string(value, name)
end

---@param text any
---@return string
function addresses.encode(text)
  return (string.gsub(bindings.percent_encode(as_text(text, "the text")), "%+", "%%20"))
end

---@param fields any
---@param name string
---@return string
function addresses.encode_fields(fields, name)
  local pieces = {}
  if check.table(fields, name)[1] ~= nil then
    errors.fail("each value in %s needs a name, as in { level = 3 }", name)
  end
  for index, key in ipairs(errors.keys_of(fields)) do
    pieces[index] = addresses.encode(key) .. "=" .. addresses.encode(as_text(fields[key], name .. "." .. key))
  end
  return table.concat(pieces, "&")
end

---@param given any
---@param scheme "http"|"ws" It may also be encrypted.
---@param query? table
---@return string url, string host As an entry among the hosts.
function addresses.read(given, scheme, query)
  local text, fields =
    check.string(given, "the address"), query ~= nil and addresses.encode_fields(query, "query") or ""
  if fields ~= "" then
    text = string.match(text, "^[^#]*")
    text = text .. (string.find(text, "?", 1, true) and "&" or "?") .. fields
  end
  local url, found, host = bindings.parse_url(string.sub(text, 1, MAX_URL_BYTES + 1))
  if #text > MAX_URL_BYTES or url and #url > MAX_URL_BYTES then
    errors.fail("an address may have %d bytes at most; send the rest in a body", MAX_URL_BYTES)
  elseif not string.find(string.lower(text), "^%s*" .. scheme .. "s?://") then
    check.refuse(
      "the address",
      string.format("one that begins with %ss:// or %s://", scheme, scheme),
      (string.match(text, "^[^?]*"))
    )
  elseif not url then
    errors.fail("this address cannot be used: %s", found)
  end
  return url, host
end

---An error never shows a value, which may be a secret.
---@param given any
---@return table<string, string> # By name, in lower case.
function addresses.read_headers(given)
  local headers, bytes = {}, 0
  if check.table(given or {}, "headers")[1] ~= nil then
    errors.fail('each header needs a name, as in { authorization = "Bearer " .. token }')
  end
  for _, key in ipairs(errors.keys_of(given or {})) do
    local name, value = string.lower(key), as_text(given[key], "the header " .. key)
    bytes = bytes + #name + #value
    if not string.find(name, "^[%w!#$%%&'*+.^_`|~-]+$") then
      check.refuse("a header's name", "letters, digits and -", key)
    elseif
      RESERVED_HEADERS[name]
      or string.find(name, "^proxy%-")
      or string.find(name, "^sec%-websocket%-")
    then
      errors.fail("the header %s is set by the engine; leave it out", key)
    elseif string.find(value, "[^\t -~]") then
      errors.fail(
        "the header %s may hold only printable ASCII, on one line; pass its value through ms.http.encode",
        key
      )
    elseif bytes > MAX_HEADER_BYTES then
      errors.fail("the headers may have %d bytes in all", MAX_HEADER_BYTES)
    end
    headers[name] = value
  end
  return headers
end

---@type fun(id: string): string[], string[]
local find_mod_hosts

---@param find fun(id: string): string[], string[] Gives the hosts that a mod is allowed, and those that it asks for.
function addresses.set_mod_hosts(find)
  find_mod_hosts = find
end

---@param mod string|false
---@return string[]
function addresses.hosts_of(mod)
  if not mod then
    return bindings.setting("hosts")
  end
  return ownership.running[mod] and find_mod_hosts(mod) or {}
end

---Why the game or a mod may not reach an address. Nil if it may.
---@param mod string|false
---@param url string
---@param host string
---@return string? refusal, boolean? is_authors_mistake
function addresses.refusal(mod, url, host)
  if bindings.allows_url(addresses.hosts_of(mod), url) then
    return nil
  elseif mod and bindings.allows_url(select(2, find_mod_hosts(mod)), url) then
    return string.format("the player has not allowed the mod %s to go online; the mod menu has a switch", mod),
      false
  end
  local file = mod and "the mod.toml of " .. mod or "runtime.toml"
  return string.format("it is not among the hosts; add %q to hosts under [network] in %s", host, file), true
end

return addresses
