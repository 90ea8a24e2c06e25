-- The lines that the passes print for the program that runs them, with tabs between their parts.
local batch = require "batch"

local report = {}

function report.trial(seed, verdict, kind, text)
  print("trial", verdict, kind, seed, (text:gsub("%s+", " ")))
end

-- Only for a batch that `is_shown`.
function report.detail(title, text)
  if batch.is_shown then
    print("detail", title, require("moonstage").json.encode(text))
  end
end

return report
