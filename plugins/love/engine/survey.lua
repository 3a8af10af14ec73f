-- A game's variables as a search tells states apart by them. That is asked thousands of times, so it passes
-- over large tables, which are mostly maps and assets.
local checksum, expressions = use "checksum", use "expressions"

local DEPTH, MOST_ENTRIES, MOST_VARIABLES = 4, 128, 4096
local FLAG, PLACE = 1, 2
local mix, next, type, rawget, floor = checksum.mix, next, type, rawget, math.floor

local buffer, count, seen = ffi.new("int32_t[?]", 4 * MOST_VARIABLES), 0, nil
local hashes = setmetatable({}, {
  __index = function(known, name)
    known[name] = mix(1, name)
    return known[name]
  end,
})

local function add(name, item, value, kind)
  if count == MOST_VARIABLES then return end
  buffer[4 * count], buffer[4 * count + 1], buffer[4 * count + 2], buffer[4 * count + 3] = name, item, bit.tobit(value), kind
  count = count + 1
end

local function isSmall(t)
  local entries = 0
  for _ in next, t do
    entries = entries + 1
    if entries > MOST_ENTRIES then return false end
  end
  return true
end

--- Adds a table's plain values, and puts the tables in it on a list for the next level.
local function addTable(t, name, item, deeper)
  for key, value in next, t do
    local kind, ownName, ownItem = type(value), name + 1, item
    if type(key) == "string" then ownName = bit.tobit(name * 31 + hashes[key]) else ownItem = mix(item, key) end
    if kind == "number" and math.abs(value) <= 2 then
      add(ownName, ownItem, floor(value * 8), value % 1 == 0 and FLAG or 0)
    elseif kind == "number" then
      add(ownName, ownItem, floor(value) * 8, 0)
    elseif kind == "boolean" then
      add(ownName, ownItem, value and 1 or 0, FLAG)
    elseif kind == "string" and #value < 32 then
      add(ownName, ownItem, mix(1, value), 0)
    elseif kind == "table" and deeper and not seen[value] then
      seen[value], deeper[#deeper + 1] = true, isSmall(value) and { value, ownName, ownItem } or nil
    end
  end
  local x, y = rawget(t, "x"), rawget(t, "y")
  if type(x) == "number" and type(y) == "number" then -- it may count tiles or pixels
    add(name + 2, item, mix(mix(1, floor(x)), floor(y)), PLACE)
    add(name + 3, item, mix(mix(1, floor(x / 16)), floor(y / 16)), PLACE)
  end
end

--- The answer to the message "survey".
return function()
  local level = { { expressions.named(), 0, 0 } }
  count, seen = 0, {}
  for depth = 1, DEPTH do
    local deeper = depth < DEPTH and {} or nil
    for _, entry in ipairs(level) do
      if count < MOST_VARIABLES then addTable(entry[1], entry[2], entry[3], deeper) end
    end
    level = deeper
  end
  return {}, ffi.string(buffer, 16 * count)
end
