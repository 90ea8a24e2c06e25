local ms = require "moonstage"

local function line()
  return debug.getinfo(2, "l").currentline
end

local function place_of(fn, ...)
  return (select(2, pcall(fn, ...)):match("^[^:]+:(%d+):"))
end

local function down(count)
  if count > 0 then
    return down(count - 1)
  end
  return "done"
end

describe("an error in a tail call", function()
  it("names the line of the call that failed", function()
    local function make(kind)
      if kind == "rect" then
        return ms.rect { widht = 1 }
      end
      return ms.circle { radius = "big" }
    end
    local last = line() - 2
    expect(place_of(function()
      local made = make("rect")
      return made
    end)).to_be(tostring(last - 2))
    expect(place_of(make, "circle")).to_be(tostring(last))
  end)

  it("names it for a library's function, in a function that has closures", function()
    local function first(...)
      for _ = 1, 2 do
        if select("#", ...) > 0 then
          return string.rep(...)
        end
        local _ = function()
          return first
        end
      end
    end
    expect(place_of(first, {})).to_be(tostring(line() - 7))
  end)
end)

describe("a loop of tail calls", function()
  it("never overflows, compiled or not", function()
    local ping, pong
    function ping(count, ...)
      if count == 0 then
        return ...
      end
      return pong(count - 1, ...)
    end
    function pong(count, ...)
      local keep = function()
        return count
      end
      return ping(keep(), ...)
    end
    expect({ ping(300000, "a", "b") }).to_equal { "a", "b" }
    expect(coroutine.wrap(down)(3000000)).to_be("done")
  end)

  it("never overflows on a stack that has grown as far as it can", function()
    local function deep(count)
      return count == 0 and 0 or 1 + deep(count - 1)
    end
    expect(deep(11000)).to_be(11000)
    expect(down(100000)).to_be("done")
  end)
end)
