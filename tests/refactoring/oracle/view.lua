-- What the player sees: the visible entities of every scene on the stack, with no names.
local PROPERTIES = {}
for name in
  ([[x y z rotation scale_x scale_y anchor_x anchor_y width height radius red green blue alpha text font_size reveal
  frame flip_x flip_y scroll_x scroll_y zoom count focused]]):gmatch("%S+")
do
  table.insert(PROPERTIES, name)
end

local view = {}

local function visit(entity, depth, see)
  if entity.visible then
    see(entity, depth)
    if entity.camera then
      see(entity.camera, depth + 1)
    end
    if entity.children_visible and entity.child_count > 0 then
      for _, child in ipairs(entity:children()) do
        visit(child, depth + 1, see)
      end
    end
  end
end

local function visit_all(scenes, see)
  for _, scene in ipairs(scenes) do
    visit(scene, 0, see)
    visit(scene.hud, 1, see)
  end
end

function view.mix(digest, number)
  return (digest * 65599 + number % 4294967291) % 4294967291
end

local function mix_value(digest, value)
  if type(value) == "number" then
    return view.mix(digest, math.floor(value * 4096 + 0.5))
  elseif type(value) == "string" then
    for index = 1, #value do
      digest = view.mix(digest, value:byte(index))
    end
  end
  return view.mix(digest, value and 1 or 0)
end

function view.digest(scenes)
  local digest = 0
  visit_all(scenes, function(entity, depth)
    digest = view.mix(digest, depth)
    for _, name in ipairs(PROPERTIES) do
      digest = mix_value(digest, entity[name])
    end
  end)
  return digest
end

-- The same for people, a line for each entity.
function view.describe(scenes)
  local lines = {}
  visit_all(scenes, function(entity, depth)
    local line = ("  "):rep(depth) .. tostring(entity)
    for _, name in ipairs(PROPERTIES) do
      line = line .. (entity[name] and (" %s=%s"):format(name, entity[name]) or "")
    end
    table.insert(lines, line)
  end)
  return table.concat(lines, "\n")
end

return view
