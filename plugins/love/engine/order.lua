-- One order for the keys of every table. LuaJIT's own follows addresses and a random hash, so it differs
-- in every run. Here numbers come first, then strings, then booleans, each ascending, and then objects
-- in the order in which the game first used them as keys.
local world = use "world"

local order = {}

local next, type, rawget, sort = next, type, rawget, table.sort
local ids, lastId = setmetatable({}, { __mode = "k" }), 0
--- The objects that an expression has numbered, which are forgotten again.
local borrowed = {}

--- Gives an object its number, if it has none, and returns the object. Loaded code calls this on the key
--- of each assignment to an index.
function order.meet(key)
  local kind = type(key)
  if kind ~= "number" and kind ~= "string" and kind ~= "boolean" and kind ~= "nil" and not ids[key] then
    lastId = lastId + 1
    ids[key] = lastId
    if world.isAsking then borrowed[#borrowed + 1] = key end
  end
  return key
end

function order.forgetBorrowed()
  for i = #borrowed, 1, -1 do
    ids[borrowed[i]], borrowed[i], lastId = nil, nil, lastId - 1
  end
end

local ranks = { number = 1, string = 2, boolean = 3 }

local function isBefore(a, b)
  local rank, other = ranks[type(a)] or 4, ranks[type(b)] or 4
  if rank ~= other then return rank < other end
  if rank == 3 then return b and not a end
  if rank == 4 then return ids[order.meet(a)] < ids[order.meet(b)] end
  return a < b
end

local function sortedKeys(t)
  local keys, strings, objects, byId, strangers = {}, {}, {}, {}, 0
  for key in next, t do
    local kind = type(key)
    if kind == "number" then
      keys[#keys + 1] = key
    elseif kind == "string" then
      strings[#strings + 1] = key
    elseif kind ~= "boolean" then
      strangers = strangers + (ids[key] and 0 or 1)
      local id = ids[order.meet(key)]
      objects[#objects + 1], byId[id] = id, key
    end
  end
  if strangers > 1 then world.hazards["it goes through a table of objects that compiled code has filled, in no fixed order"] = true end
  sort(keys)
  sort(strings)
  sort(objects)
  local count = #keys
  for i = 1, #strings do
    keys[count + i] = strings[i]
  end
  if rawget(t, false) ~= nil then keys[#keys + 1] = false end
  if rawget(t, true) ~= nil then keys[#keys + 1] = true end
  count = #keys
  for i = 1, #objects do
    keys[count + i] = byId[objects[i]]
  end
  return keys
end
order.sortedKeys = sortedKeys

--- The last order of each table: its keys, and in "places" where each of them is.
local known = setmetatable({}, { __mode = "kv" })

local function learn(t)
  local keys, places = sortedKeys(t), {}
  for i = 1, #keys do
    places[keys[i]] = i
  end
  keys.places = places
  if not world.isAsking then known[t] = keys end
  return keys
end

local function isCurrent(keys, t)
  local places, count = keys.places, 0
  for key in next, t do
    if not places[key] then return false end
    count = count + 1
  end
  return count == #keys
end

local function firstKey(t)
  local least = next(t)
  for key in next, t do
    if isBefore(key, least) then least = key end
  end
  return least
end

local function check(t, name)
  if type(t) ~= "table" then error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(t) .. ")", 3) end
end

local function orderedNext(t, key)
  check(t, "next")
  local keys = known[t]
  if key == nil then
    if keys and not isCurrent(keys, t) then known[t], keys = nil, nil end
    if keys then key = keys[1] else key = firstKey(t) end
    if key == nil then return nil end
    return key, rawget(t, key)
  end
  if not (keys and keys.places[key]) then keys = learn(t) end
  local place = keys.places[key]
  if not place then -- it has been removed on the way
    place = 0
    while keys[place + 1] ~= nil and isBefore(keys[place + 1], key) do
      place = place + 1
    end
  end
  for i = place + 1, #keys do
    local value = rawget(t, keys[i])
    if value ~= nil then return keys[i], value end
  end
  return nil
end

-- A walk is { WALK, table, keys or length, place }. Some code hands an iterator the table itself.
local WALK = {}

local function stepList(walk, index)
  if rawget(walk, 1) ~= WALK then return orderedNext(walk, index) end
  local t = walk[2]
  index = (index or 0) + 1
  local value = rawget(t, index)
  while value == nil and index < walk[3] do
    index = index + 1
    value = rawget(t, index)
  end
  if value ~= nil then return index, value end
end

local function stepKeys(walk, last)
  if rawget(walk, 1) ~= WALK or last ~= walk[3][walk[4]] then return orderedNext(rawget(walk, 1) == WALK and walk[2] or walk, last) end
  local t, keys, place = walk[2], walk[3], walk[4] + 1
  local key = keys[place]
  while key ~= nil do
    local value = rawget(t, key)
    if value ~= nil then
      walk[4] = place
      return key, value
    end
    place = place + 1
    key = keys[place]
  end
end

--- The length of a table whose keys are 1 to that, and otherwise nil.
local function listLength(t)
  local count, length = 0, #t
  for key in next, t do
    if type(key) ~= "number" or key > length or key < 1 or key % 1 ~= 0 then return nil end
    count = count + 1
  end
  return count == length and length or nil
end
order.listLength = listLength

local function orderedPairs(t)
  check(t, "pairs")
  local length = listLength(t)
  if length then return stepList, { WALK, t, length, 0 }, nil end
  local keys = known[t]
  return stepKeys, { WALK, t, keys and isCurrent(keys, t) and keys or learn(t), 0 }, nil
end

--- tostring, with an object's number in place of its address.
local function plainText(value)
  local text = tostring(value)
  if ranks[type(value)] or value == nil or type(text) ~= "string" or type(value) == "cdata" then return text end
  local name = string.match(text, "^(%w+): 0?x?%x+$")
  local custom = type(value) == "table" and debug.getmetatable(value)
  if not name or custom and rawget(custom, "__tostring") then return text end
  return string.format("%s: 0x%08x", name, ids[order.meet(value)])
end

function order.install()
  _G.pairs, _G.next, _G.tostring = orderedPairs, orderedNext, plainText
  function _G.rawset(t, key, value) return rawset(t, order.meet(key), value) end
  function _G.table.foreach(t, visit)
    for key, value in orderedPairs(t) do
      local result = visit(key, value)
      if result ~= nil then return result end
    end
  end
end

return order
