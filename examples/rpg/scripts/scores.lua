-- The best scores: the server's, and this computer's own.
local ms = require "moonstage"

local ADDRESS = "http://localhost:8642/scores"
local MOST_SCORES, LONGEST_NAME, LARGEST_NUMBER = 50, 48, 999999

---@class emberfall.Score
---@field name string
---@field coins integer
---@field seconds integer

local scores = {}

---@param value any
---@return boolean
local function is_count(value)
  return type(value) == "number" and value >= 0 and value <= LARGEST_NUMBER and value % 1 == 0
end

---@param score any
---@return boolean
local function is_sound(score)
  return type(score) == "table"
    and type(score.name) == "string"
    and (utf8.len(score.name) or math.huge) <= LONGEST_NAME
    and not score.name:find("%c")
    and is_count(score.coins)
    and is_count(score.seconds)
end

---@return emberfall.Score[]
function scores.own()
  return ms.save.get("scores", {})
end

---Adds to this computer's scores. Most coins come first, and then the quickest.
---@param score emberfall.Score
function scores.keep(score)
  local list = scores.own()
  table.insert(list, score)
  table.sort(list, function(a, b)
    return a.coins > b.coins or a.coins == b.coins and a.seconds < b.seconds
  end)
  ms.save.set("scores", { unpack(list, 1, MOST_SCORES) })
end

---In a task, waits for the server's scores. Nothing in the reply is taken on trust.
---@param score? emberfall.Score One to send.
---@return emberfall.Score[]? list Nil if there was no usable reply.
function scores.fetch(score)
  local reply =
    ms.wait(ms.http.request(ADDRESS, { method = score and "POST" or "GET", json = score, timeout = 5 }))
  local sent = reply.ok and type(reply.json) == "table" and reply.json.scores
  if type(sent) ~= "table" then
    return nil
  end
  local list = {}
  for _, entry in ipairs(sent) do
    if #list < MOST_SCORES and is_sound(entry) then
      table.insert(list, entry)
    end
  end
  return list
end

---@param seconds integer
---@return string
function scores.clock(seconds)
  return ("%d:%02d"):format(math.floor(seconds / 60), seconds % 60)
end

return scores
