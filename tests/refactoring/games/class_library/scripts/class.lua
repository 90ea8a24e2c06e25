-- Classes in the manner of middleclass: a class is callable, and copies its methods down to its subclasses.
local function propagate(class, key, method)
  class.instance_methods[key] = method
  for _, child in ipairs(class.subclasses) do
    if child.declared[key] == nil then
      propagate(child, key, method)
    end
  end
end

local function declare(class, key, method)
  class.declared[key] = method
  propagate(class, key, method)
end

local function instantiate(class, ...)
  local instance = setmetatable({ class = class }, class.instance_methods)
  class.static.made = class.static.made + 1
  instance:initialize(...)
  return instance
end

local function new_class(title, super)
  local methods = {}
  methods.__index = methods
  local class = {
    title = title,
    super = super,
    static = { made = 0 },
    declared = {},
    subclasses = {},
    instance_methods = methods,
  }
  if super then
    for key, method in pairs(super.instance_methods) do
      methods[key] = methods[key] or method
    end
    table.insert(super.subclasses, class)
  end
  return setmetatable(class, { __index = methods, __newindex = declare, __call = instantiate })
end

return new_class
