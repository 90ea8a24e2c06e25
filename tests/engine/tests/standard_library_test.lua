-- The parts of Lua's libraries that other people's code expects, in the forms that the sandbox gives.

local ms = require "moonstage"

describe("require", function()
  it("asks package.preload first", function()
    function package.preload.zed(name)
      return { name = name }
    end
    expect(require("zed").name).to_be("zed")
    expect(require "zed").to_be(package.loaded.zed)
    expect(package.config:sub(1, 1)).to_be("/")
  end)

  it("searches the folders that are added to package.path", function(t)
    t:edit { ["scripts/lib/tool.lua"] = "return 1", ["assets/code/other/init.lua"] = "return 2" }
    package.path = package.path .. ";./lib/?.lua;/usr/share/lua/5.1/?.lua;assets/code/?/init.lua"
    expect({ (require "tool"), (require "other") }).to_equal { 1, 2 }
    expect(package.searchpath("tool", package.path)).to_be("./lib/tool.lua")
    expect(function()
      require "dkjson"
    end).to_fail("no module")
  end)

  it("asks added searchers, and reports what they tried", function()
    table.insert(rawget(package, "searchers"), function(name)
      if name ~= "made.up" then
        return "\n\tnot made up"
      end
      return function(...)
        return { ... }
      end, "extra"
    end)
    expect(require "made.up").to_equal { "made.up", "extra" }
    expect(function()
      require "absent"
    end).to_fail("not made up")
  end)
end)

describe("loadfile and dofile", function()
  it("run a file of the game, each time anew", function(t)
    t:edit("scripts/level.lua", "return { width = width or 3 }")
    expect(dofile("level.lua")).to_equal { width = 3 }
    expect(dofile("scripts/level.lua")).never.to_be(dofile("./level.lua"))
    expect(loadfile("level.lua", "t", { width = 5 })()).to_equal { width = 5 }
    expect(select(2, loadfile("absent.lua"))).to_contain("cannot open absent.lua")
  end)

  it("refuse bytecode", function(t)
    t:edit("scripts/compiled.lua", "\27LJ\2")
    expect((loadfile("compiled.lua", "b"))).to_be_nil()
    expect(function()
      dofile("compiled.lua")
    end).to_fail("only text is loaded")
  end)
end)

describe("io", function()
  before_each(function(t)
    t:edit("assets/notes.txt", "one\r\n\r\n 0x10 -2.5e1 rest")
  end)

  it("reads by every format", function()
    local file = assert(io.open("assets/notes.txt"))
    expect({ file:read("*l", "L", "n", "*n", 0, 2, "*a") }).to_equal { "one", "\n", 16, -25, "", " r", "est" }
    expect({ file:read("a"), (file:read()), (file:read(0)) }).to_equal { "" }
    expect({ file:seek("set", 1), file:read(2), file:seek(), file:seek("end") }).to_equal { 1, "ne", 3, 22 }
    file:close()
    expect(io.type(file)).to_be("closed file")
    expect(function()
      file:read()
    end).to_fail("closed file")
  end)

  it("gives lines, and in binary mode the very bytes", function()
    local lines = {}
    for line in io.lines("assets\\notes.txt") do
      lines[#lines + 1] = line
    end
    expect(lines).to_equal { "one", "", " 0x10 -2.5e1 rest" }
    expect(io.open("assets/notes.txt", "rb"):read(5)).to_be("one\r\n")
  end)

  it("opens nothing outside the game, and nothing for writing", function(t)
    t:edit { [".env"] = "secret", ["notes/plan.txt"] = "not shipped" }
    local outside =
      { "../kinds.lua", "scripts/../../kinds.lua", "/etc/passwd", "C:\\a", "~/.profile", "a\0b", "" }
    for _, path in ipairs { ".env", "notes/plan.txt", "assets", unpack(outside) } do
      local file, problem, code = io.open(path)
      expect({ file, type(problem), code }).to_equal { nil, "string", 2 }
    end
    for _, mode in ipairs { "w", "a", "r+", "wb" } do
      expect(select(2, io.open("assets/notes.txt", mode))).to_contain("ms.save")
    end
    expect((io.open("assets/notes.txt"):write("x"))).to_be_nil()
    expect(os.getenv("PATH")).to_be_nil()
    expect(io.read()).to_be_nil()
  end)
end)

describe("debug.getinfo", function()
  it("describes a script's frames and functions", function()
    local function where(a, b)
      local own, caller = debug.getinfo(1), debug.getinfo(2, "l")
      return own, caller, a, b
    end
    local own, caller = where()
    expect({ own.name, own.func, own.nparams, own.what }).to_equal { "where", where, 2, "Lua" }
    expect(own.source).to_be("@tests/standard_library_test.lua")
    expect(caller).to_equal { currentline = own.linedefined + 4 }
    expect(debug.getinfo(where, "S").linedefined).to_be(own.linedefined)
    expect(debug.getinfo(500)).to_be_nil()
  end)

  it("shows the engine as built in, and gives away none of its functions", function()
    expect(debug.getinfo(ms.to, "S").short_src).to_be("[C]")
    for level = 0, 9 do
      local info = debug.getinfo(level) or { what = "C" }
      expect(info.what == "C").to_be(info.func == nil)
    end
  end)
end)

it("gives no hook, and no way past a metatable's protection", function(t)
  debug.sethook()
  debug.setmetatable("", nil)
  expect({ ("a"):upper(), (debug.gethook()) }).to_equal { "A" }
  expect(function()
    debug.sethook(print, "l")
  end).to_fail("cannot set a debug hook")
  expect(function()
    debug.setmetatable(t.scene, nil)
  end).to_fail("protected metatable")
end)

describe("tostring", function()
  it("numbers objects in the order shown", function()
    local first, second = {}, print
    expect({ tostring(first), tostring(second), tostring(first) }).to_equal {
      "table: 0x00000001",
      "function: 0x00000002",
      "table: 0x00000001",
    }
    expect(("%d%% %s %p %5s"):format(5, first, second, "a")).to_be("5% table: 0x00000001 0x00000002     a")
    expect(("%p"):format("text")).to_be("NULL")
    expect(tostring(setmetatable({}, {
      __tostring = function()
        return "own"
      end,
    }))).to_be("own")
  end)
end)

describe("keys that are objects", function()
  it("go by their first use as a key, whatever the JIT leaves out", function()
    for _ = 1, 300 do
      local a, b, c, d = {}, {}, {}, {}
      local set = { [c] = 1 }
      set[a] = 2
      rawset(set, d, 3)
      set[b], set[c] = 4, nil
      set[c] = 1
      local order = 0
      for _, rank in pairs(set) do
        order = order * 10 + rank
      end
      expect(order).to_be(1234)
    end
  end)

  it("are the same object when compiled code gets one back from next", function()
    for _ = 1, 500 do
      local key, set = { count = 1 }, {}
      set[key] = true
      next(set).count = 2
      assert(key.count == 2)
    end
  end)

  it("are let go by a weak table that has been walked", function()
    local weak = setmetatable({}, { __mode = "k" })
    local function fill()
      for index = 1, 500 do
        weak[{}] = index
      end
      for _ in pairs(weak) do
        next(weak)
      end
    end
    fill()
    collectgarbage()
    collectgarbage()
    expect(next(weak)).to_be_nil()
  end)
end)

it("finds the same border in a list with holes, compiled or not", function()
  local function with_hole()
    local list = {}
    for index = 1, 256 do
      list[index] = true
    end
    for index = 2, 256 do
      list[index] = index == 200 or nil
    end
    return list
  end
  local hot, cold = with_hole(), with_hole()
  for _ = 1, 195 do
    hot[#hot + 1] = true
  end
  for _ = 1, 195 do
    load("local list = ... list[#list + 1] = true")(cold)
  end
  expect(hot).to_equal(cold)
end)

describe("maths", function()
  local function digest(fn)
    local sum = 0
    for index = 1, 20000 do
      local fraction = math.frexp(fn(index / 20011, 1.5 + index / 7))
      sum = (sum * 31 + fraction * 2 ^ 53 % 65521) % 1000003
    end
    return sum
  end

  -- The bits of the libm crate's results. A system's own library gives others.
  for name, wanted in pairs {
    sin = 550044,
    cos = 985962,
    tan = 663753,
    asin = 132969,
    acos = 300006,
    atan = 795129,
    sinh = 382725,
    cosh = 612215,
    tanh = 131420,
    exp = 819357,
    log10 = 594783,
    log = 605697,
    atan2 = 192818,
    pow = 221918,
  } do
    it("has the same " .. name .. " on every system", function()
      expect(digest(math[name])).to_be(wanted)
    end)
  end

  it("has the powers of ten that their literals do", function()
    for power = -22, 22 do
      expect(10 ^ power).to_be(tonumber("1e" .. power))
    end
  end)

  it("has the same ^ as pow, and exact powers", function()
    expect(digest(function(a, b)
      return a ^ b
    end)).to_be(digest(math.pow))
    expect({ 10 ^ 15, 2 ^ -3, 27 ^ (1 / 3), math.log10(1000), math.log(8, 2) }).to_equal {
      1e15,
      0.125,
      3,
      3,
      3,
    }
  end)
end)

it("spells dates alike on every system", function()
  expect(os.date("!%b %-d, %l:%M %p", 1e9)).to_be("Sep 9,  1:46 AM")
  expect(os.date("!%k|%P|%_d|%0e|%^a|%-j|%-H|%%d|%Y", 1e9)).to_be(" 1|am| 9|09|SUN|252|1|%d|2001")
  expect(os.date("!%-H:%-M", 0)).to_be("0:0")
  expect(os.date("!", 0)).to_be("")
  expect(os.date("!%c|%F %T|%D %R|%h%t%r%n", 1e9)).to_be(
    "Sun Sep  9 01:46:40 2001|2001-09-09 01:46:40|09/09/01 01:46|Sep\t01:46:40 AM\n"
  )
  expect(os.date("!%C|%e|%s|%z", 1e9)).to_be("20| 9|1000000000|+0000")
end)

it("numbers weeks by ISO 8601 around a new year", function()
  for time, expected in pairs {
    [1104537600] = "2005-01-01 2004-W53-6 04",
    [1136073600] = "2006-01-01 2005-W52-7 05",
    [1167609600] = "2007-01-01 2007-W01-1 07",
    [1230508800] = "2008-12-29 2009-W01-1 09",
    [1609372800] = "2020-12-31 2020-W53-4 20",
  } do
    expect(os.date("!%F %G-W%V-%u %g", time)).to_be(expected)
  end
end)

it("rounds a sum alike before and after its loop is compiled", function()
  local sums = {
    function(x)
      return bit.band(x * 1103515245 + 12345, 0x7fffffff)
    end,
    function(x)
      return bit.band(x / 2 + 1, 255) + bit.band(x / 2, 255)
    end,
    function(x)
      return #string.sub("abcdef", 1, x % 2 / 2 - 1)
    end,
  }
  local rounded_first = {
    function(x)
      return bit.band(tonumber(("%.17g"):format(x * 1103515245 + 12345)), 0x7fffffff)
    end,
    function(x)
      return bit.band(tonumber(x / 2 + 1 .. ""), 255) + bit.band(x / 2, 255)
    end,
    function(x)
      return x % 2 == 0 and 6 or 0
    end,
  }
  for index, sum in ipairs(sums) do
    local results =
      load("local sum, all = ..., {} for i = 1, 2000 do all[i] = sum(i * 999983) end return all")(sum)
    for i, result in ipairs(results) do
      expect(result).to_be(rounded_first[index](i * 999983))
    end
  end
end)
