-- Changes to the text of parsed files.
local splice = {}

function splice.replace(range, text)
  return { file = range.file, from = range.from, to = range.to, text = text }
end

function splice.before(range, text)
  return { file = range.file, from = range.from, to = range.from - 1, text = text }
end

function splice.after(range, text)
  return { file = range.file, from = range.to + 1, to = range.to, text = text }
end

function splice.indent(range)
  return range.file.text:sub(1, range.from - 1):match("\n( *)$") or ""
end

function splice.line_before(statement, text)
  return splice.before(statement, text .. "\n" .. splice.indent(statement))
end

function splice.new_file(path, text)
  return { file = { path = path, text = "" }, from = 1, to = 0, text = text }
end

-- The text of a range, with the splices that lie in it.
function splice.text(range, splices)
  table.sort(splices, function(a, b)
    return a.from < b.from or a.from == b.from and a.to < b.to
  end)
  local parts, at, text = {}, range.from, range.file.text
  for _, change in ipairs(splices) do
    if change.file == range.file then
      table.insert(parts, text:sub(at, change.from - 1) .. change.text)
      at = change.to + 1
    end
  end
  return table.concat(parts) .. text:sub(at, range.to)
end

-- A copy of the texts by path, with the splices.
function splice.apply(sources, splices)
  local result, files = {}, {}
  for path, text in pairs(sources) do
    result[path] = text
  end
  for _, change in ipairs(splices) do
    files[change.file.path] = change.file
  end
  for path, file in pairs(files) do
    result[path] = splice.text({ file = file, from = 1, to = #file.text }, splices)
  end
  return result
end

return splice
