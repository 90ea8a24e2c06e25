local ms = require("moonstage")

local game = { ms = ms }

function game.fetch(url)
  local request = ms.http.get(url)
  return request
end

function game.say(socket)
  local is_sent = socket:send("hello")
  return is_sent
end

function game.paste()
  local text = ms.clipboard.get()
  return text
end

function game.scene()
  return ms.scene {}
end

return game
