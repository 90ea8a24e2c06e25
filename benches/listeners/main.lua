-- 50,000 entities that listen for the pointer.
local ms = require "moonstage"

---@param entity ms.Entity
local function highlight(entity)
  entity.alpha = 0.5
end

return {
  scene = function()
    local scene = ms.scene {}
    for _ = 1, 50000 do
      local x, y = math.random() * 800, math.random() * 600
      scene:add(ms.rect { x = x, y = y, width = 4, height = 4 }):on("pointer_enter", highlight)
    end
    return scene
  end,
}
