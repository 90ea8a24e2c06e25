-- What the tests share.

local ui = {}

---Checks each number of `wanted` against the same key of `actual`.
function ui.near(actual, wanted, tolerance)
  local seen = {}
  for key, value in pairs(wanted) do
    local number = actual[key]
    seen[key] = number and math.abs(number - value) <= (tolerance or 1e-3) and value or number
  end
  expect(seen).to_equal(wanted)
end

---A list that grows by the name of each of these events, with the value or the other entity's name.
function ui.log(entity, ...)
  local log = {}
  for _, event in ipairs { ... } do
    entity:on(event, function(_, detail)
      local kind = type(detail)
      detail = (kind == "table" or kind == "userdata") and detail.name or detail
      log[#log + 1] = detail == nil and event or event .. " " .. tostring(detail)
    end)
  end
  return log
end

---Presses each key or pad button in a tick of its own.
function ui.press(t, ...)
  for _, name in ipairs { ... } do
    if name:find("^pad_") then
      t:pad_down(name)
      t:pad_up(name)
    else
      t:press(name)
    end
    t:step()
  end
end

function ui.click(t, entity)
  t:click(entity:to_scene(0, 0))
  t:step()
end

function ui.color(t, x, y)
  return string.format("%02x%02x%02x", t:pixel(x, y))
end

---`mistake` must fail with that text, at one of its own lines.
function ui.refuses(text, mistake)
  local ok, problem = pcall(mistake)
  expect(ok and "it was accepted" or problem).to_contain(text)
  expect(problem).to_match("^tests/[%w_]+_test%.lua:%d+: ")
end

return ui
