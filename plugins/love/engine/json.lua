-- JSON, as far as the messages need it. A null is read as nothing.
local json = {}

local Raw = {}
--- Marks text that is JSON already.
---@param text string
function json.raw(text) return setmetatable({ text }, Raw) end

local escapes = { ['"'] = '\\"', ["\\"] = "\\\\" }
for byte = 0, 31 do
  escapes[string.char(byte)] = string.format("\\u%04x", byte)
end

---@param text string
function json.quote(text) return '"' .. string.gsub(text, '[%z\1-\31"\\]', escapes) .. '"' end

--- The shortest of the usual spellings that gives the same number back.
---@param number number
function json.number(number)
  if number ~= number then return '"nan"' end
  if math.abs(number) == math.huge then return number > 0 and '"inf"' or '"-inf"' end
  for digits = 15, 17 do
    local text = string.format("%." .. digits .. "g", number)
    if digits == 17 or tonumber(text) == number then return text end
  end
end

--- An empty table is written as null, which stands for an empty list or object alike.
---@return string
function json.encode(value)
  local kind = type(value)
  if kind == "string" then return json.quote(value) end
  if kind == "number" then return json.number(value) end
  if kind == "boolean" then return tostring(value) end
  if kind ~= "table" or next(value) == nil then return "null" end
  if getmetatable(value) == Raw then return value[1] end
  local parts = {}
  if value[1] ~= nil then
    for i, item in ipairs(value) do
      parts[i] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = json.quote(key) .. ":" .. json.encode(item)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local unescapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local words = { ["true"] = true, ["false"] = false }

local function readString(text, at)
  local parts = {}
  while true do
    local stop = string.find(text, '["\\]', at)
    parts[#parts + 1] = string.sub(text, at, stop - 1)
    if string.sub(text, stop, stop) == '"' then return table.concat(parts), stop + 1 end
    local letter = string.sub(text, stop + 1, stop + 1)
    if letter == "u" then -- Playhead escapes nothing that takes two of these
      parts[#parts + 1], at = utf8.char(tonumber(string.sub(text, stop + 2, stop + 5), 16)), stop + 6
    else
      parts[#parts + 1], at = unescapes[letter] or letter, stop + 2
    end
  end
end

local function read(text, at)
  local first = string.sub(text, at, at)
  if first == '"' then return readString(text, at + 1) end
  if first ~= "{" and first ~= "[" then
    local word = string.match(text, "^[%w.+-]+", at)
    return tonumber(word) or words[word], at + #word
  end
  local all, count = {}, 0
  if string.find(text, "^[%]}]", at + 1) then return all, at + 2 end
  repeat
    local key
    if first == "{" then
      key, at = readString(text, at + 2)
    else
      count = count + 1
    end
    all[key or count], at = read(text, at + 1)
  until string.sub(text, at, at) ~= ","
  return all, at + 1
end

--- Reads what Playhead writes, which is sound and has no white space.
---@param text string
function json.decode(text) return (read(text, 1)) end

return json
