-- Comes before each program that is compared with Lua 5.1. The test joins it into one line, so that errors keep theirs.
local lines = {}
local function show(...)
  local words = {}
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    if v ~= v then words[i] = "nan"
    elseif v == 0 then words[i] = "0"
    elseif type(v) == "string" then words[i] = '"' .. v .. '"'
    elseif type(v) == "table" or type(v) == "function" then words[i] = type(v)
    else words[i] = tostring(v) end
  end
  lines[#lines + 1] = table.concat(words, " ")
end
local function try(f, ...) show(pcall(f, ...)) end
