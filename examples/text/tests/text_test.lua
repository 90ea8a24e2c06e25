describe("text", function()
  it("measures the title for its underline", function(t)
    expect(t.scene:find("rule").width).to_be_near(360, 40)
  end)

  it("types the speech out without changing its size", function(t)
    local speech = t.scene:find("speech")
    local height = speech.height
    t:step(75)
    expect(speech.reveal).to_be_near(speech.length / 2, 1)
    expect(speech.height).to_be(height)
  end)

  it("scales the bitmap font to the size that it was loaded with", function(t)
    expect(t.scene:find("score").width).to_be(6 * 36)
  end)

  it("takes the widths of a TrueType font from its file", function(t)
    expect(t.scene:find("dots").width).to_be_near(9 * 28 * 0.84, 1)
  end)

  it("wraps at its width, and takes fewer lines when widened", function(t)
    local story = t.scene:find("left")
    local height = story.height
    expect(story.width).to_be(140)
    expect(height).to_be_greater_than(3 * story.font_size)
    story.width = 2000
    expect(story.height).to_be_less_than(height / 3)
  end)

  it("puts a short line at the side that it is aligned to", function(t)
    local function has_ink(story, from_x)
      for x = from_x, from_x + 15 do
        if t:pixel(story:to_scene(x, 10)) > 128 then
          return true
        end
      end
      return false
    end
    local left, right = t.scene:find("left"), t.scene:find("right")
    left.text, right.text = "MM", "MM"
    expect({ has_ink(left, 0), has_ink(left, 124) }).to_equal { true, false }
    expect({ has_ink(right, 0), has_ink(right, 124) }).to_equal { false, true }
  end)
end)
