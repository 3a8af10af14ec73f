-- A game's values as JSON.
local json, order = use "json", use "order"

local MOST_ENTRIES, MOST_VALUES = 1024, 50000

local values = {}

local function nameOf(value)
  local methods = type(value) == "userdata" and debug.getmetatable(value)
  local isLove, name = pcall(methods and rawget(methods, "type") or error, value)
  return "[" .. (isLove and type(name) == "string" and name or type(value)) .. "]"
end

local function size(t)
  local count = 0
  for _ in next, t do
    count = count + 1
  end
  return count
end

local function keyText(key, place)
  local kind = type(key)
  if kind == "string" then return key end
  return (kind == "number" or kind == "boolean") and tostring(key) or "[" .. kind .. " " .. place .. "]"
end

local budget

local function write(value, depth, inside)
  local kind = type(value)
  budget = budget - 1
  if kind == "string" or kind == "number" or kind == "boolean" or kind == "nil" then return json.encode(value) end
  if kind == "cdata" then return json.quote((string.gsub(tostring(value), ": 0x%x+$", ""))) end
  if kind ~= "table" then return json.quote(nameOf(value)) end
  if inside[value] then return '"[cycle]"' end
  if depth == 0 or budget < 0 then return '"[table of ' .. size(value) .. ']"' end
  inside[value] = true
  local parts, length = {}, order.listLength(value)
  local keys = not length and order.sortedKeys(value)
  for i = 1, math.min(length or #keys, MOST_ENTRIES) do
    local key = length and i or keys[i]
    parts[i] = (length and "" or json.quote(keyText(key, i)) .. ":") .. write(rawget(value, key), depth - 1, inside)
  end
  local more = (length or #keys) - MOST_ENTRIES
  if more > 0 then parts[#parts + 1] = (length and "" or '"...":') .. '"[' .. more .. ' more]"' end
  inside[value] = nil
  return length and "[" .. table.concat(parts, ",") .. "]" or "{" .. table.concat(parts, ",") .. "}"
end

--- A value with some levels of what it contains.
---@param depth integer
function values.show(value, depth)
  budget = MOST_VALUES
  return json.raw(write(value, depth, {}))
end

--- The same for values by their names, which is an object even if there are none.
function values.showNamed(named, depth) return next(named) and values.show(named, depth + 1) or json.raw("{}") end

return values
