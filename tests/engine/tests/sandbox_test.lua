local ms = require "moonstage"

local function run(source, ...)
  return assert(load(source, "=snippet"))(...)
end

describe("the sandbox", function()
  for _, name in ipairs { "ffi", "jit", "newproxy", "module" } do
    it("has no " .. name .. ", as a global or a module", function()
      expect(rawget(_G, name)).to_be_nil()
      expect(function()
        require(name)
      end).to_fail("no module")
    end)
  end

  for library, names in pairs {
    os = "clock date difftime getenv time",
    io = "close flush lines open read stderr stdin stdout type write",
    debug = "gethook getinfo sethook setmetatable traceback",
    package = "config cpath loaded loaders path preload searchers searchpath",
  } do
    it("has only " .. names .. " in " .. library, function()
      local found = {}
      for name in pairs(_G[library]) do
        table.insert(found, name)
      end
      expect(table.concat(found, " ")).to_be(names)
    end)
  end

  it("neither makes nor loads bytecode", function()
    expect(rawget(string, "dump")).to_be_nil()
    expect(("").dump).to_be_nil()
    for _, mode in ipairs { "t", "b", "bt" } do
      local chunk, problem = load("\27LJ\2\0", "=binary", mode)
      expect(chunk).to_be_nil()
      expect(problem).to_contain("mode")
    end
  end)

  it("refuses literals that would be FFI values", function()
    for _, source in ipairs { "return 1LL", "return 2i", "return function() return 1ULL end" } do
      expect((load(source))).to_be_nil()
    end
  end)

  it("gives its own globals for any function or level", function(t)
    for _, target in ipairs { 0, print, pairs, string.rep, ms.to, t.scene.add, require } do
      expect(getfenv(target)).to_be(_G)
    end
    expect(run("return _G")).to_be(_G)
    local levels = 0
    t.scene:on("update", function()
      for level = 1, 10 do
        local exists, globals = pcall(getfenv, level)
        levels = levels + (exists and 1 or 0)
        assert(not exists or (globals.newproxy == nil and globals.jit == nil), "level " .. level .. " leaks")
      end
    end)
    t:step()
    expect(levels).to_be_greater_than(1)
  end)

  it("lets setfenv change only a script's functions", function()
    expect(setfenv(assert(load("return answer")), { answer = 42 })()).to_be(42)
    expect(function()
      setfenv(ms.to, {})
    end).to_fail("script's own")
  end)

  it("hides the metatable of an entity", function(t)
    expect(getmetatable(t.scene)).never.to_be_a("table")
    expect(function()
      setmetatable(t.scene, {})
    end).to_fail("protected metatable")
  end)

  it("refuses a forged entity", function(t)
    local real = t.scene:add(ms.entity { x = 1 })
    expect(function()
      real.detach { [0] = rawget(real, 0) }
    end).to_fail()
    for _, slot in ipairs { rawget(real, 0), -1, 0, 1e9, 0.5, "x" } do
      local tampered = rawset(ms.entity {}, 0, slot)
      expect(function()
        tampered.x = 2
      end).to_fail()
    end
    expect({ real.x, real.parent }).to_equal { 1, t.scene }
  end)

  it("keeps the engine working when a script replaces library functions", function(t)
    run("string.format, string.sub, table.insert, math.floor, math.max = nil")
    local entity = t.scene:add(ms.rect { color = "#102030" })
    entity:run(ms.sequence { ms.to { x = 4, duration = 1 } })
    t:step(1, 1)
    assert(entity.x == 4 and entity.color == "#102030")
  end)
end)

describe("the language", function()
  it("has goto, bit and coroutines", function()
    expect(run("local n = 0 ::again:: n = n + 1 if n < 3 then goto again end return n")).to_be(3)
    expect(bit.bxor(bit.lshift(1, 4), 0xff)).to_be(0xef)
    local double = coroutine.wrap(function(value)
      return coroutine.yield(value * 2) * 2
    end)
    expect({ double(1), double(5) }).to_equal { 2, 10 }
  end)

  it("loads text from a reader, into an environment", function()
    local pieces = { "return ", "a + ", "1" }
    local function read()
      return table.remove(pieces, 1)
    end
    expect(assert(load(read, "=pieces", "t", { a = 2 }))()).to_be(3)
  end)

  it("passes arguments and error values through xpcall and wrap", function()
    local problem = {}
    expect({ xpcall(math.max, error, 1, 2) }).to_equal { true, 2 }
    expect(select(2, pcall(coroutine.wrap(error), problem))).to_be(problem)
  end)

  it("runs a module once, under any spelling of its name", function()
    expect(require("support/journal")).to_be(require("support.journal"))
  end)

  it("matches a module's letter case exactly, and suggests the right one", function()
    expect(function()
      require("support.Journal")
    end).to_fail("support/journal.lua")
  end)

  it("supports a class library made of metatables", function()
    local Object = {}
    Object.__index = Object
    function Object:extend()
      local class = { super = self }
      for key, value in pairs(self) do
        if key:find("^__") then
          class[key] = value
        end
      end
      class.__index = class
      return setmetatable(class, self)
    end
    function Object.__call(class, ...)
      local instance = setmetatable({}, class)
      instance:new(...)
      return instance
    end

    local Vector = Object:extend()
    function Vector:new(x, y)
      self.x, self.y = x, y
    end
    function Vector.__add(left, right)
      return getmetatable(left)(left.x + right.x, left.y + right.y)
    end
    function Vector:__tostring()
      return ("(%d, %d)"):format(self.x, self.y)
    end
    local Doubled = Vector:extend()
    function Doubled:new(x, y)
      Doubled.super.new(self, x * 2, y * 2)
    end

    expect(tostring(Vector(1, 2) + Doubled(10, 20))).to_be("(21, 42)")
    expect(("%s"):format(Doubled(1, 2))).to_be("(2, 4)")
  end)
end)

describe("runaway recursion is an error that can be caught", function()
  for route, body in pairs {
    ["plain calls"] = "return 1 + recur()",
    gsub = "string.gsub('a', 'a', recur)",
    ["gsub as a method"] = "('a'):gsub('a', recur)",
    sort = "table.sort({ 1, 2 }, recur)",
    wrap = "coroutine.wrap(recur)()",
    resume = "error(select(2, coroutine.resume(coroutine.create(recur))), 0)",
    __tostring = "tostring(setmetatable({}, { __tostring = recur }))",
    ["__tostring in format"] = "string.format('%s', setmetatable({}, { __tostring = recur }))",
    ["__tostring in print"] = "print(setmetatable({}, { __tostring = recur }))",
    __index = "local _ = setmetatable({}, { __index = recur }).key",
    ["load's reader"] = "assert(load(recur))",
    emit = "entity:emit('ping')",
  } do
    it("through " .. route, function(t)
      local entity = t.scene:add(ms.entity { velocity_x = 1 })
      local recur = run("local entity = ... local function recur() " .. body .. " end return recur", entity)
      entity:on("ping", recur)
      expect(recur).to_fail("stack overflow")
      t:step(1, 1)
      expect(entity.x).to_be(1)
    end)
  end
end)

describe("math.random", function()
  local function draw()
    return { math.random(), math.random(1000000), math.random(-1000000, 1000000) }
  end

  it("starts from seed 0", function()
    local first = draw()
    math.randomseed(0)
    expect(draw()).to_equal(first)
  end)

  it("starts from the seed that is given", { seed = 7 }, function()
    local first = draw()
    math.randomseed(7)
    expect(draw()).to_equal(first)
    math.randomseed(8)
    expect(draw()).never.to_equal(first)
  end)

  it("covers its interval evenly, ends included", function()
    local counts, total = { [-1] = 0, [0] = 0, [1] = 0 }, 0
    for _ = 1, 9000 do
      local whole, fraction = math.random(-1, 1), math.random()
      assert(fraction >= 0 and fraction < 1)
      counts[whole], total = counts[whole] + 1, total + fraction
    end
    for _, count in pairs(counts) do
      expect(count).to_be_near(3000, 200)
    end
    expect(total).to_be_near(4500, 150)
  end)

  it("refuses an empty interval", function()
    expect(function()
      math.random(0)
    end).to_fail("interval is empty")
  end)
end)

describe("utf8", function()
  local mixed = "aé€😀"

  it("encodes and decodes every length of character", function()
    expect(utf8.char(0x61, 0xe9, 0x20ac, 0x1f600)).to_be(mixed)
    expect({ utf8.codepoint(mixed, 1, -1) }).to_equal { 0x61, 0xe9, 0x20ac, 0x1f600 }
    for code, bytes in pairs { [0x7f] = 1, [0x80] = 2, [0x7ff] = 2, [0x800] = 3, [0xffff] = 3, [0x10ffff] = 4 } do
      expect({ #utf8.char(code), utf8.codepoint(utf8.char(code)) }).to_equal { bytes, code }
    end
  end)

  it("counts and walks characters", function()
    local starts = {}
    for position in utf8.codes(mixed) do
      table.insert(starts, position)
    end
    expect(starts).to_equal { 1, 2, 4, 7 }
    expect({ utf8.len(mixed), utf8.len(""), utf8.len(mixed, 4) }).to_equal { 4, 0, 2 }
    expect((mixed:gsub(utf8.charpattern, "%0,"))).to_be("a,é,€,😀,")
  end)

  it("finds offsets from either end", function()
    expect({ utf8.offset(mixed, 3), utf8.offset(mixed, -1), utf8.offset(mixed, 0, 5) }).to_equal { 4, 7, 4 }
    expect({ utf8.offset(mixed, 5), utf8.offset(mixed, 6) }).to_equal { 11 }
  end)

  it("points at the first bad byte", function()
    for _, bad in ipairs { "\195", "\128", "\192\128", "\255", "\244\144\128\128" } do
      expect({ utf8.len("ab" .. bad) }).to_equal { nil, 3 }
      expect(function()
        utf8.codepoint(bad)
      end).to_fail("invalid UTF-8")
    end
  end)
end)
