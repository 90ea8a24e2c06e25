local ms = require("moonstage")

local PLAY = ms.tr("play")

return {
  scene = function()
    local scene = ms.scene {}
    scene:add(ms.text { name = "text", text = PLAY })
    scene:add(ms.row { ms.button { name = "button", text = PLAY }, ms.button { text = ms.tr("login") } })
    return scene
  end,
}
