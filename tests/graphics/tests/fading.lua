-- What fades must look as it did when opaque, only fainter.

---Halves the alpha of `entity`, on the black backdrop, and checks a band across the middle of the view.
return function(t, entity)
  local function band()
    local channels = {}
    for y = 20, 44, 3 do
      for x = 0, 63 do
        local count = #channels
        channels[count + 1], channels[count + 2], channels[count + 3] = t:pixel(x, y)
      end
    end
    return channels
  end

  local opaque, brightest, worst = band(), 0, 0
  entity.alpha = 0.5
  for index, channel in ipairs(band()) do
    brightest, worst = math.max(brightest, channel), math.max(worst, math.abs(channel - opaque[index] / 2))
  end
  expect(brightest).to_be_near(128, 2)
  expect(worst).to_be_near(0, 4)
end
