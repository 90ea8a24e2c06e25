-- How alike two strings are, to tell one that was reworded from one that was replaced.

local journal = require("core/journal")

local wording = journal.exclude_from_snapshot {}

local MAX_BYTES_COMPARED = 200

-- Two strings that are at least this alike are versions of one.
wording.ALIKE = 0.5

---@param text string
---@return string[]
local function words_of(text)
  local words = {}
  for word in string.gmatch(string.lower(string.sub(text, 1, MAX_BYTES_COMPARED)), "[^%s%p]+") do
    words[#words + 1] = word
  end
  return words
end

---@param word string
---@return string[]
local function letter_pairs_of(word)
  local found = {}
  for at = 2, #word do
    found[at - 1] = string.sub(word, at - 1, at)
  end
  return found
end

---The Dice coefficient of two lists.
---@param a string[]
---@param b string[]
---@param counts table<string, integer> A piece weighs the inverse of its count.
---@return number
local function overlap(a, b, counts)
  local left, shared, all = {}, 0, 0
  for _, piece in ipairs(a) do
    left[piece], all = (left[piece] or 0) + 1, all + 1 / (counts[piece] or 1)
  end
  for _, piece in ipairs(b) do
    local weight = 1 / (counts[piece] or 1)
    shared, all = shared + ((left[piece] or 0) > 0 and weight or 0), all + weight
    left[piece] = (left[piece] or 0) - 1
  end
  return all > 0 and 2 * shared / all or 0
end

---For each word, the most strings of any one list that have it. A word that many share says little about one of them.
---@param ... string[]
---@return table<string, integer>
function wording.count_words(...)
  local most = {}
  for _, texts in ipairs { ... } do
    local counts = {}
    for _, text in ipairs(texts) do
      for _, word in ipairs(words_of(text)) do
        counts[word] = (counts[word] or 0) + 1
        most[word] = math.max(most[word] or 0, counts[word])
      end
    end
  end
  return most
end

---@param a string
---@param b string
---@param counts? table<string, integer> From `count_words`.
---@return number # From 0 to 1.
function wording.likeness(a, b, counts)
  local first, second = words_of(a), words_of(b)
  if #first == 1 and #second == 1 then
    return overlap(letter_pairs_of(first[1]), letter_pairs_of(second[1]), {})
  end
  return overlap(first, second, counts or {})
end

return wording
