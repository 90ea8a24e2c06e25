local ms = require("moonstage")
local ui = require("ui")

local field

before_each(function(t)
  ms.theme.font, ms.theme.font_size, ms.theme.accent = "mono", 20, "#ff0000"
  field = t.scene.hud:add(ms.text_field { x = 400, y = 300, width = 300, focused = true })
  t:step()
end)

local LETTER = 12.04

---Presses chords such as "ctrl+shift+left".
local function keys(t, ...)
  for _, chord in ipairs { ... } do
    for modifier in chord:gmatch("(%a+)%+") do
      t:key_down("left_" .. modifier)
    end
    t:press(chord:match("[^+]+$"))
    for modifier in chord:gmatch("(%a+)%+") do
      t:key_up("left_" .. modifier)
    end
    t:step()
  end
end

local function type_each(t, text)
  for _, code in utf8.codes(text) do
    t:type(utf8.char(code))
  end
  t:step()
end

local function caret_x(t, y)
  for x = 252, 548 do
    local red, green = t:pixel(x, y or 300)
    if red > 150 and green < 60 then
      return x
    end
  end
end

describe("words", function()
  it("are deleted either way", function(t)
    type_each(t, "sir robin, the brave")
    keys(t, "ctrl+backspace")
    expect(field.value).to_be("sir robin, the ")
    keys(t, "home", "ctrl+delete", "alt+right", "alt+backspace")
    expect(field.value).to_be(" , the ")
  end)

  it("are selected by keys, and by clicks", function(t)
    field.value = "one don't three"
    keys(t, "ctrl+left", "ctrl+shift+left")
    expect(field.selected_text).to_be("don't ")
    for _, selected in ipairs { "", "don't", "one don't three" } do
      t:click(262 + 6 * LETTER, 300)
      t:step()
      expect(field.selected_text).to_be(selected)
    end
  end)
end)

describe("a selection", function()
  it("is dragged, extended, replaced and collapsed", function(t)
    field.value = "abcdefgh"
    t:pointer_down(262 + 2 * LETTER, 300)
    t:pointer_move(262 + 5 * LETTER, 500)
    t:pointer_up(262 + 5 * LETTER, 500)
    keys(t, "shift+right")
    expect(field.selected_text).to_be("cdef")
    type_each(t, "X")
    keys(t, "shift+end", "left")
    type_each(t, "Y")
    expect(field.value).to_be("abXYgh")
  end)

  it("is set by characters", function()
    field.value = "e\u{301}开👨\u{200d}👩x"
    field:select(2, 3)
    expect(field.selected_text).to_be("开👨\u{200d}👩")
    field:select()
    expect(field.selected_text).to_be(field.value)
  end)
end)

describe("the clipboard", function()
  it("is cut, copied and pasted, by the letters on the keys", function(t)
    field.value = "one two"
    keys(t, "ctrl+shift+left", "ctrl+x", "home", "super+v", "shift+insert")
    expect({ field.value, ms.clipboard.get() }).to_equal { "twotwoone ", "two" }
    t:key_down("left_ctrl")
    t:press("q", "a")
    t:press("c", "с")
    t:step()
    expect(ms.clipboard.get()).to_be("twotwoone ")
  end)

  it("gives a field only what fits in it", function(t)
    field.max_length = 7
    ms.clipboard.set("ab\r\ncd\tefgh\n")
    keys(t, "ctrl+v")
    expect(field.value).to_be("ab cd e")
    ms.clipboard.set("")
    keys(t, "ctrl+a", "ctrl+v")
    expect(field.value).to_be("ab cd e")
  end)
end)

describe("undo", function()
  it("takes back a word at a time, and redoes it", function(t)
    type_each(t, "one two")
    keys(t, "backspace", "backspace")
    local seen = {}
    for index, chord in ipairs { "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+y", "ctrl+shift+z" } do
      keys(t, chord)
      seen[index] = field.value
    end
    expect(seen).to_equal { "one two", "one ", "", "", "one ", "one two" }
  end)

  it("works with a handler that corrects the text, and not past a value that a script sets", function(t)
    field.on_change = function(self, value)
      self.value = value:upper()
    end
    type_each(t, "a b")
    keys(t, "ctrl+z")
    expect(field.value).to_be("A ")
    field.value = "new"
    keys(t, "ctrl+z")
    expect(field.value).to_be("new")
  end)

  it("leads back through any edits, which never break a character or the limit", function(t)
    math.randomseed(2)
    field.lines, field.max_length, field.value = 3, 40, "start"
    local texts = { "a", " ", "مر", "e\u{301}", "开", "👨\u{200d}👩", "12" }
    local chords =
      { "left", "right", "up", "down", "home", "end", "backspace", "delete", "enter", "x", "v", "c" }
    for _ = 1, 8 do
      for _ = 1, 90 do
        if math.random(3) == 1 then
          type_each(t, texts[math.random(#texts)]:sub(1))
        else
          keys(
            t,
            ({ "", "", "shift+", "ctrl+", "ctrl+shift+" })[math.random(5)] .. chords[math.random(#chords)]
          )
        end
        expect(
          utf8.len(field.value) and utf8.len(field.selected_text) and ms.text({ text = field.value }).length
        ).to_be_at_most(40)
      end
      local last = field.value
      for _, stage in ipairs { { "ctrl+z", "start" }, { "ctrl+y", last } } do
        for _ = 1, 100 do
          keys(t, stage[1])
        end
        expect(field.value).to_be(stage[2])
      end
      field.value = "start"
    end
  end)
end)

describe("several lines", function()
  before_each(function(t)
    field.lines = 3
    t:step()
  end)

  it("take Enter, and submit on Ctrl+Enter", function(t)
    local log = ui.log(field, "submit")
    type_each(t, "a")
    keys(t, "enter", "enter", "ctrl+enter")
    expect(log).to_equal { "submit a\n\n" }
    expect(caret_x(t, 325)).to_be(262)
  end)

  it("keep the caret's column, through a short line and a wrapped one", function(t)
    local below = t.scene.hud:add(ms.button { x = 400, y = 500 })
    field.value = "abcdef\nab\n" .. ("x"):rep(30)
    field:select(5, 4)
    keys(t, "down", "down", "down")
    type_each(t, "!")
    expect(field.value).to_be("abcdef\nab\n" .. ("x"):rep(26) .. "!xxxx")
    keys(t, "down")
    expect(below.focused).to_be_true()
  end)

  it("scroll to the caret, and by the wheel", function(t)
    field.value = "1\n2\n3\n4\n5\n6"
    t:step()
    t:pointer_move(400, 300)
    t:wheel(0, -1)
    t:click(500, 275)
    keys(t, "shift+home")
    expect(field.selected_text).to_be("3")
  end)

  it("are one line to a field that has only one", function()
    field.value = "a\r\nb"
    expect(field.value).to_be("a\nb")
    field.lines = 1
    expect(field.value).to_be("a b")
  end)
end)

describe("in Arabic", function()
  it("starts at the right, and keeps the caret at the left of what was typed", function(t)
    type_each(t, "مرحبا")
    expect(caret_x(t)).to_be_near(538 - 5 * LETTER - 2, 1.5)
    keys(t, "right", "right")
    expect(caret_x(t)).to_be_near(538 - 3 * LETTER - 2, 1.5)
    keys(t, "backspace", "home")
    expect({ field.value, caret_x(t) }).to_equal { "مربا", 536 }
  end)

  it("follows Latin and digits that are typed among it", function(t)
    type_each(t, "مر 12")
    expect(caret_x(t)).to_be_near(538 - 3 * LETTER - 2, 1.5)
  end)

  it("is clicked and selected by what is seen", function(t)
    field.value = "مرحبا"
    t:pointer_down(538 - LETTER, 300)
    t:pointer_move(538 - 3 * LETTER, 300)
    t:step()
    expect(field.selected_text).to_be("رح")
  end)

  it("scrolls a long line, and has its caret at the right when empty", function(t)
    type_each(t, ("م"):rep(60))
    expect(caret_x(t)).to_be_near(260, 1.5)
    field.value, ms.theme.direction = "", "rtl"
    t:step()
    expect(caret_x(t)).to_be(536)
  end)
end)

it("keeps its caret when it is given the value that it has", function(t)
  t:type("abc")
  keys(t, "home")
  field.value = "abc"
  t:type("X")
  t:step()
  expect(field.value).to_be("Xabc")
end)

it("goes on selecting while the pointer rests beyond it", function(t)
  field.value = ("a"):rep(150)
  t:step()
  t:pointer_down(545, 300)
  t:pointer_move(230, 300)
  t:step(300)
  expect(#field.selected_text).to_be(150)
end)

it("can be edited at its greatest length", function(t)
  field.max_length, field.lines, field.value = 10000, 5, ("a\n"):rep(4999)
  t:type("bcd")
  t:step()
  keys(t, "ctrl+left", "ctrl+shift+home")
  expect({ #field.value, #field.selected_text }).to_equal { 10000, 9998 }
end)
