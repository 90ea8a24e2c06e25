-- The JIT compiles the making of closures (luajit/record_closures.h). A chunk that has just been loaded runs in the
-- interpreter, so a random program must give the same results from one hot copy as from a new copy for each call.

local HELPERS = [[
  local LISTS = {}
  for length = 0, 8 do LISTS[length] = { unpack({ 3, 1, 4, 1, 5, 9, 2, 6 }, 1, length) } end
  local function new_box(n)
    local box = { n = n }
    return box, function(a) box.n = (box.n + a) % 1009 return box.n end
  end
  local function apply(call, ...) local a = ... return (function(...) return call(a), ... end)(...) end
  local function survive(call, a)
    local get
    pcall(function() local b = call(a) get = function() return b end b = b + 1 if a % 9 == 0 then error() end end)
    return get()
  end
  local function two(a) if a % 2 == 0 then return a, 1 end return a, 2 end
  local function mix(a, b, c) return (a + 2 * (b or 5) + 3 * (c or 7)) % 1009 end
]]

local function random_program()
  local lines, count = {}, 0
  local function new_name(prefix)
    count = count + 1
    return prefix .. count
  end
  local function any(list)
    return list[math.random(#list)]
  end
  local function with(list, item)
    local longer = { unpack(list) }
    longer[#longer + 1] = item
    return longer
  end
  local function put(...)
    lines[#lines + 1] = string.format(...)
  end
  local function block(numbers, calls, depth)
    local function number()
      return ("(%s + %s * %d) %% 1009"):format(any(numbers), any(numbers), math.random(9))
    end
    for _ = 1, math.random(2, 5) do
      local choice = math.random(0, depth > 2 and 4 or 10)
      if choice == 0 then
        -- A new table, which is reached both directly and through a closed variable.
        local box, name = new_name("t"), new_name("f")
        put("local %s, %s = new_box(%s)", box, name, number())
        numbers, calls = with(numbers, box .. ".n"), with(calls, name)
      elseif choice == 1 then
        local name = new_name("n")
        put("local %s = %s", name, number())
        numbers = with(numbers, name)
      elseif choice == 2 then
        put("%s = %s", any(numbers), number())
      elseif choice == 3 then
        local call =
          any { "%s(%s)", "%s(%s)", "select(2, pcall(%s, %s))", "apply(%s, %s)", "survive(%s, %s)" }
        put("sum = (sum * 3 + mix(%s)) %% 100003", call:format(any(calls), any(numbers)))
      elseif choice == 4 then
        put("kept[%s %% 5 + 1] = %s", any(numbers), any(calls))
      elseif choice <= 7 then
        local name, argument = new_name("f"), new_name("a")
        put("local function %s(%s%s)", name, argument, any { "", "", ", ..." })
        block(with(numbers, argument), calls, depth + 2)
        -- A list of results must survive the closing of variables.
        local function result()
          return any({ "%s", "%s, two(%s)", "mix(%s, two(%s))" }):format(number(), number())
        end
        put("if %s %% 3 == 0 then return %s end", argument, result())
        put("return %s end", math.random(2) == 1 and result() or ("%s(%s)"):format(any(calls), number()))
        calls = with(calls, name)
      elseif choice == 8 then
        put("if %s %% 3 == 0 then", any(numbers))
        block(numbers, calls, depth + 1)
        put("end")
      else
        local name, other = new_name("i"), new_name("v")
        local turns = ("%s %% %d"):format(any(numbers), depth == 0 and 9 or 3)
        local loop = any {
          "for NAME = 1, TURNS do local OTHER = NAME",
          "for NAME, OTHER in ipairs(LISTS[TURNS]) do",
          "for NAME, OTHER in pairs(LISTS[TURNS]) do",
          "for NAME = TURNS, 0, -1 do local OTHER = 1 if NAME == 2 then continue end",
          "local left = TURNS while left > 0 do left = left - 1 local NAME, OTHER = left, 2",
        }
        put("%s", (loop:gsub("%u+", { NAME = name, OTHER = other, TURNS = turns })))
        if math.random(2) == 1 then
          put("kept[left_at] = function() return %s * 9 + %s end left_at = left_at %% 5 + 1", name, other)
        end
        block(with(with(numbers, name), other), calls, depth + 1)
        put("if %s %% 11 == 0 then break end end", any(numbers))
      end
    end
  end
  put("local seed = ... local sum, kept, left_at, other = 0, {}, 1, seed %% 7")
  block({ "seed", "other" }, { "math.abs" }, 0)
  block({ "seed", "other" }, { "math.abs" }, 0)
  put("return sum, kept")
  return HELPERS
    .. "return function(seed) "
    .. table.concat(lines, "\n"):gsub("local seed = %.%.%.", "")
    .. " end"
end

local function outcome(program, seed)
  local sum, kept = program(seed)
  for place = 1, 5 do
    sum = sum * 7 % 100003 + (kept[place] and kept[place](seed + place) or 0)
  end
  return sum
end

it("gives the same results from compiled closures as from interpreted ones", { timeout = 120 }, function(t)
  math.randomseed(11)
  for _ = 1, 40 do
    -- A tick renews the time limit of scripts.
    t:step()
    local source = random_program()
    local hot, results = assert(load(source))(), {}
    for seed = 1, 600 do
      results[seed] = outcome(hot, seed)
    end
    for seed = 570, 600 do
      assert(results[seed] == outcome(assert(load(source))(), seed), source)
    end
  end
end)

it("gives each turn of a hot loop its own variable, shared by that turn's closures", function()
  local getters, setters = {}, {}
  for index = 1, 2000 do
    local value = index
    getters[index], setters[index] =
      function()
        return value
      end, function(new)
        value = new
      end
    value = value * 2
  end
  collectgarbage()
  for index = 1, 2000 do
    expect(getters[index]()).to_be(index * 2)
    setters[index](-index)
    expect(getters[index]()).to_be(-index)
  end
end)

it("closes the variables of a hot loop that only its closures read", function()
  local items, getters, recursed = {}, {}, {}
  for index = 1, 2000 do
    items[index] = -index
  end
  for index, item in ipairs(items) do
    getters[index] = function()
      return item
    end
  end
  local function recurse(index, item)
    recursed[index] = function()
      return item
    end
    if index < 2000 then
      return recurse(index + 1, -index - 1)
    end
  end
  recurse(1, -1)
  for index = 1, 2000 do
    expect(getters[index]()).to_be(-index)
    expect(recursed[index]()).to_be(-index)
  end
end)
