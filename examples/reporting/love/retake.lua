-- Reports a game's values to Retake, and reads its tweaks. Without Retake it does nothing.

local retake, declared = {}, {}
local report = os.getenv("RETAKE_REPORT") and assert(io.open(os.getenv("RETAKE_REPORT"), "a"))
local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function spell(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "boolean" then return tostring(value) end
  return '"' .. tostring(value):gsub('[%c"\\]', function(it) return ("\\u%04x"):format(it:byte()) end) .. '"'
end

local function unquote(text)
  return (text:sub(2, -2):gsub("\\(.)(%x?%x?%x?%x?)", function(letter, hex)
    return letter == "u" and string.char(tonumber(hex, 16)) or (ESCAPES[letter] or letter) .. hex
  end))
end

local function write(verb, name, rest)
  if report then report:write(verb, " ", spell(name), " ", rest, "\n"); report:flush() end
end

function retake.state(name, value) write("state", name, spell(value)) end
function retake.statistic(name, value) write("statistic", name, spell(value)) end
function retake.marker(name) write("marker", name, "") end
function retake.position(track, distance) write("position", track, spell(distance)) end

function retake.tweak(name, default)
  if not report then return default end
  if not declared[name] then write("tweak", name, (spell(default):gsub("^%-?%d+$", "%0.0"))) end
  declared[name] = true
  local value = default
  for line in io.lines(os.getenv("RETAKE_TWEAKS")) do
    local key, text = line:match('^  (".-"): (.-),?$')
    if key and unquote(key) == name then
      value = tonumber(text) or text:find('^"') and unquote(text) or text == "true"
    end
  end
  return value
end

return retake
