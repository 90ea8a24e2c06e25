-- Compares `pairs` and `next` with a plain model, under random inserts, removals and nested walks. The loops are hot, so
-- both the interpreter and compiled code are tried.

local RANKS = { number = 1, string = 2, boolean = 3 }

local function new_model(size, kinds)
  local model = { subject = {}, values = {}, keys = {} }
  local makers = {
    list = function(index)
      return index
    end,
    number = function(index)
      return (index * 37 % 101 - 50 + index * 101) / (index % 2 == 0 and 4 or -1)
    end,
    string = function(index)
      return ("same start "):rep(index % 2) .. string.char(index * 7 % 256) .. index
    end,
    table = function()
      return {}
    end,
    ["function"] = function(index)
      return index % 2 == 0 and coroutine.create(print) or function()
        return index
      end
    end,
  }
  local all, is_taken = { kinds[2] and true, kinds[2] and false }, {}
  local count = kinds[2] and 2 or 0
  for index = 1, size do
    local key = makers[kinds[math.random(#kinds)]](index)
    if not is_taken[key] then
      count = count + 1
      all[count], is_taken[key] = key, index
    end
  end
  table.sort(all, function(a, b)
    local rank, other = RANKS[type(a)] or 4, RANKS[type(b)] or 4
    if rank ~= other or rank == 3 then
      return rank < other or rank == other and b and not a
    end
    return rank == 4 and is_taken[a] < is_taken[b] or rank < 4 and a < b
  end)
  model.keys = all
  return model
end

local VALUES = { 1, 2.5, "text", true, false, {} }

local function change(model)
  local place = math.random(#model.keys)
  local value = nil
  if math.random() < model.fullness then
    value = VALUES[math.random(#VALUES)]
  end
  model.subject[model.keys[place]], model.values[place] = value, value
end

local function first_after(model, place, allowed)
  for later = place + 1, #model.keys do
    if model.values[later] ~= nil and allowed[later] ~= nil then
      return later
    end
  end
end

local function check_next(model)
  local place = math.random(0, #model.keys) * math.random(0, 1)
  local wanted = first_after(model, place, model.values)
  local key, value = next(model.subject, model.keys[place])
  assert(key == model.keys[wanted] and value == model.values[wanted], "next gave the wrong pair")
  local first = model.keys[first_after(model, 0, model.values)]
  assert((next(model.subject) == nil) == (first == nil), "next misjudged emptiness")
  assert((not next(model.subject)) == not first, "next misjudged truth")
end

local function check_walk(model, depth)
  local at_start, place = table.move(model.values, 1, #model.keys, 1, {}), 0
  local function visit(key, value)
    place = first_after(model, place, at_start)
    assert(key == model.keys[place] and value == model.values[place], "a walk gave the wrong pair")
    local roll = math.random() * #model.keys
    if roll < 3 then
      change(model)
    elseif roll < 4 and depth < 2 then
      check_walk(model, depth + 1)
    elseif roll < 5 then
      check_next(model)
    end
    return roll > #model.keys - 0.2
  end
  if math.random(2) == 1 then
    for key, value in pairs(model.subject) do
      if visit(key, value) then
        return
      end
    end
  else
    for key, value in next, model.subject do
      if visit(key, value) then
        return
      end
    end
  end
  expect(first_after(model, place, at_start)).to_be(nil)
end

for _, kinds in ipairs {
  { "list" },
  { "number" },
  { "string" },
  { "table" },
  { "list", "number" },
  { "list", "number", "string", "table", "function" },
} do
  it("walks keys of the kinds " .. table.concat(kinds, ", ") .. " as the model does", function(t)
    math.randomseed(#kinds + #kinds[1])
    for _, size in ipairs { 1, 4, 9, 20, 70, 400 } do
      local model = new_model(size, kinds)
      for round = 1, 200 do
        model.fullness = ({ 1, 0.5, 0.05, 0.9 })[math.ceil(round / 50)]
        for _ = 1, math.random(0, 1) * math.random(size) do
          change(model)
        end
        check_next(model)
        check_walk(model, 0)
        if round % 10 == 0 then
          collectgarbage("step", 200)
          t:step()
        end
      end
    end
  end)
end
