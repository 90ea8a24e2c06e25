-- Builds WAV files, for the tests of their forms.

local wav = {}

---A whole number as `count` bytes, the lowest first.
function wav.bytes(number, count)
  local bytes = {}
  for index = 1, count do
    bytes[index] = string.char(math.floor(number / 256 ^ (index - 1)) % 256)
  end
  return table.concat(bytes)
end

---`size` is what the chunk claims, if that is not the truth.
function wav.chunk(name, body, size)
  return name .. wav.bytes(size or #body, 4) .. body .. ("\0"):rep(#body % 2)
end

---A mono format chunk.
function wav.format(codec, rate, bits, extra)
  local fields = { wav.bytes(codec, 2), wav.bytes(1, 2), wav.bytes(rate, 4), wav.bytes(rate * bits / 8, 4) }
  return wav.chunk(
    "fmt ",
    table.concat(fields) .. wav.bytes(bits / 8, 2) .. wav.bytes(bits, 2) .. (extra or "")
  )
end

function wav.file(chunks, size)
  return wav.chunk("RIFF", "WAVE" .. chunks, size)
end

---The left side of every `sweep` in assets/sounds, which rises from 200 to 600 Hz in its one second.
function wav.sweep(seconds)
  return 0.5 * math.sin(2 * math.pi * 200 * (seconds + seconds ^ 2))
end

---The start of the sweep as PCM.
function wav.samples(frames, rate, bits)
  local samples = {}
  for index = 1, frames do
    local level = wav.sweep((index - 1) / rate) + (bits == 8 and 1 or 0)
    samples[index] = wav.bytes(math.floor(level * 2 ^ (bits - 1) + 0.5), bits / 8)
  end
  return table.concat(samples)
end

function wav.pcm(frames, rate)
  return wav.file(wav.format(1, rate, 16) .. wav.chunk("data", wav.samples(frames, rate, 16)))
end

function wav.peak(samples)
  local most = 0
  for _, sample in ipairs(samples) do
    most = math.max(most, math.abs(sample))
  end
  return most
end

return wav
