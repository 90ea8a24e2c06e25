-- The JIT compiles the making of closures (luajit/record_closures.h). A chunk that has just been loaded runs in the
-- interpreter, so a random program must give the same results from one hot copy as from a new copy for each call.

local HELPERS = [[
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
      local choice = math.random(depth > 2 and 4 or 10)
      if choice == 1 then
        local name = new_name("n")
        put("local %s = %s", name, number())
        numbers = with(numbers, name)
      elseif choice == 2 then
        put("%s = %s", any(numbers), number())
      elseif choice == 3 then
        put("sum = (sum * 3 + mix(%s(%s))) %% 100003", any(calls), any(numbers))
      elseif choice == 4 then
        put("kept[%s %% 5 + 1] = %s", any(numbers), any(calls))
      elseif choice <= 7 then
        local name, argument = new_name("f"), new_name("a")
        put("local function %s(%s)", name, argument)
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
        local name = new_name("i")
        put("for %s = 1, %s %% 3 do", name, any(numbers))
        put("local %s = %s", name, name)
        block(with(numbers, name), calls, depth + 1)
        put("if %s %% 5 == 0 then break end end", any(numbers))
      end
    end
  end
  put("local seed = ... local sum, kept, other = 0, {}, seed %% 7")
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

it("gives the same results from compiled closures as from interpreted ones", function()
  math.randomseed(11)
  for _ = 1, 40 do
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
