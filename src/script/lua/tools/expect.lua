-- `expect(value).to_be(...)` and the other matchers.

local call_stack = require("core/call_stack")
local check = require("core/check")
local errors = require("core/errors")
local failure = require("core/failure")
local opaque = require("core/opaque")
local ordered = require("sandbox/ordered")
local values = require("tools/values")

local MAX_SHOWN_ITEMS, MAX_SHOWN_DEPTH = 20, 4

---@param value any
---@return boolean
local function is_data(value)
  return type(value) == "table" and not opaque.is_concealed(value)
end

---Formats a value as Lua source, truncated if it is large.
---@param value any
---@param depth? integer
---@return string
local function render(value, depth)
  depth = depth or 1
  if type(value) == "number" and value == value then
    -- Two numbers that differ must not print the same.
    return tonumber(tostring(value)) == value and tostring(value) or string.format("%.17g", value)
  elseif type(value) == "string" and depth == 1 then
    return (string.gsub(string.format("%q", string.sub(value, 1, 2000)), "\\\n", "\\n"))
  elseif not is_data(value) then
    return errors.show(value)
  end
  local items = {}
  for key, item in ordered.next, value do
    if #items == MAX_SHOWN_ITEMS or depth > MAX_SHOWN_DEPTH then
      items[#items + 1] = "..."
      break
    end
    local label = key == #items + 1 and ""
      or values.is_name(key) and key .. " = "
      or "[" .. render(key, depth + 1) .. "] = "
    items[#items + 1] = label .. render(item, depth + 1)
  end
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

---Describes the first difference in a deep comparison, or returns nil if the values are equal.
---@param got any
---@param wanted any
---@param path string
---@param compared table
---@return string?
local function difference(got, wanted, path, compared)
  if got == wanted or (is_data(got) and compared[got] and compared[got][wanted]) then
    return nil
  elseif not (is_data(got) and is_data(wanted)) then
    return string.format("%s is %s, not %s", path, render(got), render(wanted))
  end
  compared[got] = compared[got] or {}
  compared[got][wanted] = true
  for _, side in ipairs { wanted, got } do
    for key in ordered.next, side do
      local step = values.is_name(key) and "." .. key or "[" .. errors.show(key) .. "]"
      local found = (side == wanted or rawget(wanted, key) == nil)
        and difference(rawget(got, key), rawget(wanted, key), path .. step, compared)
      if found then
        return found
      end
    end
  end
end

---Each returns whether the value passes, what was expected, and optionally what to show in place of the value.
---@type table<string, fun(got: any, ...): boolean, string, string?>
local matchers = {}

function matchers.to_be(got, wanted)
  local alike = is_data(got) and is_data(wanted) and got ~= wanted and not difference(got, wanted, "", {})
  return got == wanted,
    render(wanted),
    alike and "another table with the same contents (to_equal compares those)" or nil
end

function matchers.to_equal(got, wanted)
  local found = difference(got, wanted, "it", {})
  return not found, render(wanted), found and is_data(got) and render(got) .. "\n  where     " .. found or nil
end

function matchers.to_be_near(got, wanted, tolerance)
  tolerance = check.between(tolerance or 1e-6, "the tolerance", 0, 1e300)
  local distance = math.abs(check.number(got, "the value") - check.number(wanted, "the expected value"))
  return distance <= tolerance, render(wanted) .. " within " .. render(tolerance)
end

for name, value in pairs { to_be_true = true, to_be_false = false } do
  matchers[name] = function(got)
    return got == value, tostring(value)
  end
end

function matchers.to_be_nil(got)
  return got == nil, "nil"
end

function matchers.to_be_truthy(got)
  return not not got, "anything but nil or false"
end

function matchers.to_be_falsy(got)
  return not got, "nil or false"
end

for name, signs in pairs {
  greater_than = { [1] = true },
  less_than = { [-1] = true },
  at_least = { [0] = true, [1] = true },
  at_most = { [0] = true, [-1] = true },
} do
  matchers["to_be_" .. name] = function(got, bound)
    local sign = check.number(got, "the value") > check.number(bound, "the bound") and 1
      or got < bound and -1
      or 0
    return signs[sign] == true, string.gsub(name, "_", " ") .. " " .. render(bound)
  end
end

function matchers.to_be_a(got, kind)
  return type(got) == check.string(kind, "the type's name"), "a " .. kind
end

function matchers.to_have_length(got, length)
  if type(got) ~= "string" and type(got) ~= "table" then
    check.refuse("the value", "a string or a list", got)
  end
  return #got == length, "a length of " .. render(length), "a length of " .. #got .. ": " .. render(got)
end

function matchers.to_contain(got, part)
  if type(got) == "string" then
    return string.find(got, check.string(part, "the part"), 1, true) ~= nil,
      "text that contains " .. render(part)
  end
  local found = false
  for _, item in ordered.next, check.table(got, "the value") do
    found = found or not difference(item, part, "", {})
  end
  return found, "a table that contains " .. render(part)
end

function matchers.to_match(got, pattern)
  local found = string.find(check.string(got, "the value"), check.string(pattern, "the pattern"))
  return found ~= nil, "text that matches " .. render(pattern)
end

function matchers.to_fail(fn, part)
  local ok, problem = xpcall(call_stack.call, failure.for_script, check.func(fn, "the value"))
  local message = tostring(problem)
  local matches = part == nil or string.find(message, check.string(part, "the message"), 1, true) ~= nil
  return not ok and matches,
    part and "an error that contains " .. render(part) or "an error",
    ok and "no error" or "the error " .. render(message)
end

local expect = { matchers = matchers }

---@type string? The location of an `expect` call on which no matcher has been called.
expect.dangling = nil

---@param got any
---@param negated boolean
---@return table
local function expectation(got, negated)
  local self = {}
  return setmetatable(self, {
    __index = function(_, name)
      if name == "never" then
        return expectation(got, not negated)
      end
      local matcher = matchers[name]
        or errors.fail("there is no matcher %s%s", errors.show(name), errors.hint(name, matchers))
      return function(...)
        expect.open = expect.open - 1
        if rawequal((...), self) then
          errors.fail("write .%s(...) with a dot, not a colon", name)
        end
        local passes, wanted, shown = matcher(got, ...)
        if passes == negated then
          local label = (negated and "never." or "") .. name
          errors.fail(
            "%s failed\n  expected  %s%s\n  got       %s",
            label,
            negated and "not " or "",
            wanted,
            shown or render(got)
          )
        end
      end
    end,
  })
end

---The number of `expect` calls on which no matcher has been called. Such a call checks nothing, so it fails the test.
expect.open = 0

---@param got any
---@return table
function expect.expect(got)
  if expect.open <= 0 then
    expect.open, expect.dangling = 0, errors.where()
  end
  expect.open = expect.open + 1
  return expectation(got, false)
end

return expect
