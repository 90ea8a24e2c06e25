local ms = require("moonstage")

local URL = "https://example.com/scores"

it("gives a reply to a callback, in a later tick", function(t)
  local replies = {}
  local request = ms.http.post(
    URL .. "?a=1#part",
    { json = { name = "Zoë" }, query = { ["b c"] = "&=é", on = true }, headers = { ["X-Key"] = 7 } },
    function(reply)
      replies[#replies + 1] = reply
    end
  )
  local sent = t:requests()[1]
  expect({ sent.method, sent.url, sent.json, sent.query["b c"], sent.headers }).to_equal {
    "POST",
    URL .. "?a=1&b%20c=%26%3D%C3%A9&on=true",
    { name = "Zoë" },
    "&=é",
    { ["content-type"] = "application/json", ["x-key"] = "7" },
  }
  sent:reply { status = 201, json = { rank = 3 } }
  sent:reply { status = 500 }
  expect(request.done).to_be(false)
  t:step()
  expect({ #replies, request.reply == replies[1], replies[1].ok, replies[1].json }).to_equal {
    1,
    true,
    true,
    { rank = 3 },
  }
end)

it("is awaited, and carries any bytes", function(t)
  local reply
  t.scene:task(function()
    reply = ms.wait(ms.http.request(URL, { method = "put", body = "\0\255" }))
  end)
  t:step(2)
  local sent = t:requests()[1]
  sent:reply { status = 404, body = sent.body .. "\254", headers = { ["Content-Type"] = "application/json" } }
  t:step()
  expect({ reply.ok, reply.error, reply.message, reply.body, reply.json }).to_equal {
    false,
    "status",
    "example.com: it answered with status 404",
    "\0\255\254",
  }
end)

it("times out in ticks if no test answers, and holds a test to max_size", function(t)
  local slow, large = ms.http.get(URL, { timeout = 1 }), ms.http.get(URL, { max_size = 2 })
  t:requests()[2]:reply { body = "abc" }
  t:step(60)
  expect({ slow.done, large.reply.error }).to_equal { false, "too_large" }
  t:step()
  expect(slow.reply.error).to_be("timeout")
end)

it("calls nothing after a cancel, or once its owner is gone", function(t)
  local owner = t.scene:add(ms.entity {})
  local cancelled, orphan = ms.http.get(URL, error), ms.http.get(URL, { owner = owner }, error)
  ms.http.get(URL, error):cancel()
  local sent = t:requests()
  cancelled:cancel()
  owner:destroy()
  sent[1]:reply()
  sent[2]:reply()
  t:step()
  expect({ #sent, sent[1].cancelled, cancelled.done, cancelled.reply, orphan.reply.ok }).to_equal {
    2,
    true,
    true,
    nil,
    true,
  }
end)

it("reaches only the listed hosts", function()
  for url, is_allowed in pairs {
    ["https://EXAMPLE.com:443/a"] = true,
    ["wss://example.com"] = true,
    ["https://a.b.cdn.example.com"] = true,
    ["http://plain.example.com:8080"] = true,
    ["http://example.com"] = false,
    ["https://example.com:8443"] = false,
    ["https://cdn.example.com"] = false,
    ["https://evilcdn.example.com"] = false,
    ["https://example.com.evil.example"] = false,
    ["https://evil.example\\@example.com"] = false,
    ["https://evil.example#.cdn.example.com"] = false,
    ["http://plain.example.com"] = false,
  } do
    expect({ url, ms.http.allows(url) }).to_equal { url, is_allowed }
  end
end)

it("refuses a mistake at the call, and sends nothing", function(t)
  for problem, call in pairs {
    ["only printable ASCII"] = { URL, { headers = { name = "a\r\nX-Admin: 1" } } },
    ["a header's name"] = { URL, { headers = { ["a: b\r\nc"] = "d" } } },
    ["set by the engine"] = { URL, { headers = { Host = "other.example" } } },
    ["each header needs a name"] = { URL, { headers = { "Accept: text/plain" } } },
    ["begins with https://"] = { "example.com/scores" },
    ["a password"] = { "https://me:secret@example.com" },
    ["8192 bytes"] = { URL .. ("a"):rep(9000) },
    ["json or form"] = { URL, { method = "POST", body = {} } },
    ["only one of"] = { URL, { method = "POST", body = "", json = 1 } },
    ["has no body"] = { URL, { json = 1 } },
    ["method must be"] = { URL, { method = "GET / HTTP/1.1\r\n" } },
    ['did you mean "timeout"'] = { URL, { timout = 1 } },
  } do
    expect(function()
      ms.http.request(unpack(call))
    end).to_fail(problem)
  end
  expect(t:requests()).to_equal {}
end)

it("refuses more than 64 at once, and takes them again later", function(t)
  local last
  for _ = 1, 65 do
    last = ms.http.get(URL)
  end
  local sent = t:requests()
  sent[1]:fail()
  t:step()
  ms.http.get(URL)
  expect({ #sent, last.reply.error, #t:requests() }).to_equal { 64, "busy", 1 }
end)
