-- Notes what the screens hear.
local trace = { lines = {} }

---@param scene ms.Scene
function trace.follow(scene)
  for _, event in ipairs { "show", "resize", "pause", "resume", "hide", "dispose" } do
    scene:on(event, function(self)
      table.insert(trace.lines, self.name .. ": " .. event)
    end)
  end
end

return trace
