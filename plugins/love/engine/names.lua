-- The words of a game's source. A name that is nowhere among them is a typo, though Lua would call it nil.
local expressions = use "expressions"

local names = {}

local read, list, getInfo = love.filesystem.read, love.filesystem.getDirectoryItems, love.filesystem.getInfo
local words

local function gather(folder)
  for _, name in ipairs(list(folder)) do
    local path = folder .. "/" .. name
    if getInfo(path, "directory") then
      gather(path)
    elseif string.find(name, "%.lua$") or string.find(name, "%.json$") then
      for word in string.gmatch(read(path) or "", "[%a_][%w_]*") do
        words[word] = true
      end
    end
  end
end

local function distance(a, b)
  local row = {}
  for j = 0, #b do
    row[j] = j
  end
  for i = 1, #a do
    local diagonal = row[0]
    row[0] = i
    for j = 1, #b do
      row[j], diagonal = math.min(row[j] + 1, row[j - 1] + 1, diagonal + (string.byte(a, i) == string.byte(b, j) and 0 or 1)), row[j]
    end
  end
  return row[#b]
end

local function nearest(name)
  local best, least = nil, 3
  for word in pairs(words) do
    local far = math.abs(#word - #name) <= least and distance(name, word) or math.huge
    if far < least or far == least and best and word < best then best, least = word, far end
  end
  return best
end

--- Says what is wrong with the names in an expression, if anything is.
---@return string?
function names.check(expression)
  if not words then
    words = {}
    gather("")
  end
  local text = string.gsub(string.gsub(expression, '"[^"]*"', '""'), "'[^']*'", '""')
  if string.find(text, "%f[%w]function%f[%W]") then return nil end -- it may declare names of its own
  for from, name, stop in string.gmatch(text, "()%f[%w_]([%a_][%w_]*)()") do
    local path = string.match(string.sub(text, 1, stop - 1), "[%w_.]*$")
    local isOwnName = string.sub(text, from - 1, from - 1) == ":" or string.find(text, "^%s*=[^=]", stop) or not expressions.compile(name) or name == "nil"
    local value = not words[name] and not isOwnName and expressions.evaluate(path, 0).value
    if value and value[1] == "null" or value == nil then
      local guess = nearest(name)
      return "the game has no " .. name .. (guess and "; did you mean " .. guess .. "?" or "")
    end
  end
end

return names
