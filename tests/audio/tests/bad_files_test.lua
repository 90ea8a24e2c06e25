local ms = require("moonstage")

for _, call in ipairs { "sound", "music" } do
  describe("load." .. call, function()
    local function duration_of(path)
      return ms.load[call](path).duration
    end

    for path, cause in pairs {
      ["sounds/sien.wav"] = "sine.wav",
      ["sounds/surround.wav"] = "channels",
      ["sounds/opus.ogg"] = "it is Opus",
      ["picture.png"] = "WAV",
    } do
      it("says " .. cause .. " of " .. path, function(t)
        t:edit("assets/picture.png", "\137PNG\r\n\26\n" .. string.rep("\0", 64))
        local _, problem = pcall(duration_of, path)
        expect(problem).to_contain(path)
        expect(problem).to_contain(cause)
      end)
    end

    -- An MP3 has no length of its own, so a part of one is a shorter one.
    for _, path in ipairs { "sounds/sine.wav", "sounds/long.flac", "sounds/sine.ogg" } do
      it("refuses two thirds of " .. path, function(t)
        t:edit("assets/" .. path, function(bytes)
          return bytes:sub(1, math.floor(#bytes * 2 / 3))
        end)
        expect(select(2, pcall(duration_of, path))).to_contain(path)
      end)
    end

    for _, path in ipairs { "sounds/sine.wav", "sounds/long.flac", "sounds/sine.ogg", "sounds/sine.mp3" } do
      it("plays or names a damaged " .. path, function(t)
        local bytes, files = t:read("assets/" .. path), {}
        for round = 1, 40 do
          local at = math.random(round % 2 == 0 and #bytes or math.min(#bytes, 200))
          local rest = round % 5 == 0 and "" or string.char(math.random(0, 255)) .. bytes:sub(at + 1)
          files["assets/" .. round .. "/" .. path] = bytes:sub(1, at - 1) .. rest
        end
        t:edit(files)
        for round = 1, 40 do
          local name = round .. "/" .. path
          local loads, problem = pcall(duration_of, name)
          if loads then
            local voice = ms.load[call](name):play()
            t:mix(0.002)
            voice:stop()
          else
            expect(problem).to_contain(name)
            expect(problem).never.to_contain("panic")
          end
        end
      end)
    end
  end)
end
