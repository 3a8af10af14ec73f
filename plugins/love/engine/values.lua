-- A game's values as JSON.
local checksum, json, order = use "checksum", use "json", use "order"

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

-- Past this many entries a sum would cost more than the text, which has a budget.
local MOST_SUMMED = 20 * MOST_VALUES
local bxor, rshift, tobit, mix = bit.bxor, bit.rshift, bit.tobit, checksum.mix
--- What is known during one sum: of strings and metatables, and by depth of tables.
local known, knownAt
local summed = 0

--- Spreads each bit over the others, so that sums can be added in any order.
local function scramble(sum)
  sum = tobit(bxor(sum, rshift(sum, 15)) * 1103515)
  sum = tobit(bxor(sum, rshift(sum, 13)) * 1664525)
  return bxor(sum, rshift(sum, 16))
end

local function sumOfPlain(value)
  local kind = type(value)
  if kind == "number" or kind == "boolean" then return mix(#kind, value) end
  if kind == "cdata" then return mix(2, write(value, 0, nil)) end
  local key = kind == "string" and value or kind == "userdata" and debug.getmetatable(value) or kind
  if not known[key] then known[key] = mix(1, kind == "userdata" and nameOf(value) or key) end
  return known[key]
end

local function sumOfTable(t, depth)
  local sum = knownAt[depth][t]
  if sum or summed > MOST_SUMMED then return sum or 0 end
  sum = 3
  for key, value in next, t do
    local inner = depth > 0 and (type(value) == "table" and sumOfTable(value, depth - 1) or sumOfPlain(value))
    sum, summed = tobit(sum + (inner and scramble(tobit(scramble(sumOfPlain(key)) + inner)) or 1)), summed + 1
  end
  knownAt[depth][t] = sum
  return sum
end

--- A checksum of all that values.show would give of a table. Once one has been too large, there are no more.
---@return integer?
function values.sum(t, depth)
  if summed > MOST_SUMMED then return nil end
  known, knownAt, summed, budget = {}, {}, 0, 0
  for level = 0, depth do
    knownAt[level] = {}
  end
  local sum = sumOfTable(t, depth)
  known, knownAt = nil, nil
  return summed <= MOST_SUMMED and sum or nil
end

return values
