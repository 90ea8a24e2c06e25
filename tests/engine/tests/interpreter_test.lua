-- The corners of the language in which a browser's interpreter (luajit/wasm) could differ from LuaJIT's own.
local ms = require "moonstage"

local function run(source, ...)
  return assert(loadstring(source))(...)
end

local function yielding(name)
  return function(_, other)
    return coroutine.yield(name, other)
  end
end

describe("the interpreter", function()
  it("takes the extra syntax", function()
    local source = [[
      local total, t = 0, { a = { b = 2 } }
      for n = 1, 6 do
        if n % 2 != 0 && !false then continue end
        total += n
      end
      const twice = x -> x * 2
      return total, t.a?.b, t.c?.b ?? 7, total > 3 ? twice(4) : 0, 1 << 4 | 0b11, ~5 & 0xff, -8 >> 28, "\u{41}"
    ]]
    expect({ run(source) }).to_equal { 12, 2, 7, 8, 19, 250, 15, "A" }
  end)

  it("yields through every kind of metamethod", function()
    local meta = {}
    for name in ("index newindex add unm len concat lt le eq call"):gmatch("%S+") do
      meta["__" .. name] = yielding(name)
    end
    local a, b, seen, results = setmetatable({}, meta), setmetatable({}, meta), {}, nil
    local resume = coroutine.wrap(function()
      a.x = 1
      results = { a.x, 1 + a, -a, #a, "p" .. "q" .. a .. "r" .. "s", a < b, a > b, a ~= b, (a()) }
    end)
    repeat
      seen[#seen + 1] = resume(#seen)
    until results
    expect(table.concat(seen, " ")).to_be("newindex index add unm len concat lt lt eq call")
    expect(results).to_equal { 2, 3, 4, 5, "pq6", true, true, false, 10 }
  end)

  it("passes any number of values through varargs, pcall and coroutines", function()
    local function pass(first, ...)
      return first, ...
    end
    for _, count in ipairs { 0, 1, 2, 30, 300, 5000 } do
      local values = {}
      for index = 1, count do
        values[index] = index
      end
      local resumed = { coroutine.resume(coroutine.create(pcall), pass, 0, unpack(values)) }
      expect(#resumed).to_be(count + 3)
      expect(resumed[#resumed]).to_be(count)
      expect(select("#", xpcall(pass, print, unpack(values)))).to_be(math.max(count, 1) + 1)
    end
  end)

  it("calls tables, also in a tail call and through pcall", function()
    local counter = setmetatable({}, {
      __call = function(_, ...)
        return select("#", ...)
      end,
    })
    expect(run("local f = ... return f(1, nil, nil)", counter)).to_be(3)
    expect({ pcall(counter, nil) }).to_equal { true, 1 }
    expect(select(2, pcall(run, "local t = {} t.x.y = 1"))).to_contain("attempt to index field 'x'")
    expect(select(2, pcall(run, "local n = 1 n()"))).to_contain("attempt to call local 'n'")
  end)

  it("converts strings and odd numbers", function()
    local sum = 0
    for number = "3", "1", "-0.5" do
      sum = sum + number
    end
    expect({ sum, "0x10" * "2", 5 % -3, -5 % 3, math.floor("2.5"), math.max("1", 2) }).to_equal {
      10,
      32,
      -1,
      1,
      2,
      2,
    }
    expect({ bit.tobit(2 ^ 32 + 5), bit.rol(-2, 33), bit.bswap(1), bit.tohex(-1), math.ldexp(3, 4) }).to_equal {
      5,
      -3,
      2 ^ 24,
      "ffffffff",
      48,
    }
    expect({ ("hello"):sub(-3, 99), ("hello"):sub(-99, 2), ("hello"):sub(4, 2) }).to_equal { "llo", "he", "" }
  end)

  it("keeps whole numbers of more than 32 bits whole", function()
    expect(("%d %x"):format(2 ^ 40, -1)).to_be("1099511627776 ffffffffffffffff")
    expect(ms.json.encode { 2 ^ 31, -2 ^ 40, 2 ^ 53, 0.5 }).to_be(
      "[2147483648,-1099511627776,9007199254740992,0.5]"
    )
    expect(ms.json.decode("[4294967296]")).to_equal { 2 ^ 32 }
  end)

  it("survives a runaway recursion through Lua and through C", function()
    local function in_lua()
      return 1 + in_lua()
    end
    local function in_gsub()
      return (("x"):gsub(".", in_gsub))
    end
    local function in_coroutines()
      return coroutine.wrap(in_coroutines)()
    end
    local function in_sort()
      table.sort({ 1, 2 }, in_sort)
    end
    for _, runaway in ipairs { in_lua, in_gsub, in_coroutines, in_sort } do
      expect(runaway).to_fail("stack overflow")
    end
  end)

  it("names the line of a stack overflow, whichever frame did not fit", function()
    for _, rest in ipairs {
      "() %s return 1 + recur()",
      "(...) %s return 1 + recur(1, 2)",
      "() %s return setmetatable({}, { __index = recur }).key + 1",
      "() %s local ok, problem = pcall(recur) if not ok then error(problem, 0) end",
      "() %s return math.random(1) + recur()",
    } do
      for locals = 1, 8 do
        local source = "\nlocal function recur"
          .. rest:format(string.rep("local _ ", locals))
          .. " end recur()"
        local _, problem = pcall(assert(load(source, "=runaway")))
        expect(problem).to_match("^runaway:2: stack overflow")
      end
    end
  end)
end)
