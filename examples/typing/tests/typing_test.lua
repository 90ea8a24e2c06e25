describe("typing", function()
  it("erases whole characters while Backspace is held", function(t)
    t:type("Zoë é")
    t:key_down("backspace")
    t:key_repeat("backspace")
    t:press("enter")
    t:step()
    expect(t:toasts()).to_equal { "Hello, Zoë" }
  end)

  it("keeps a composition apart until it is committed", function(t)
    local typed, draft = t.scene:find("typed"), t.scene:find("draft")
    t:compose("´")
    t:step()
    expect({ typed.text, draft.text }).to_equal { "", "´" }
    t:compose("")
    t:type("é")
    t:step()
    expect({ typed.text, draft.text }).to_equal { "é", "" }
  end)
end)
