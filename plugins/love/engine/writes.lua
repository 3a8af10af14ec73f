-- Finds the statements that write to a path, by looking at its value around each one.
local code, expressions, stack = use "code", use "expressions", use "stack"

local writes = {}

--- Splits a path such as a.b[1]["c"] into its keys, or returns nil.
---@return any[]?
local function keysOf(path)
  local root, at = string.match(path, "^%s*([%a_][%w_]*)()")
  local keys = { root }
  while root and not string.find(path, "^%s*$", at) do
    local key, after = string.match(path, "^%.([%w_]+)()", at)
    if not key then key, after = string.match(path, "^%[%s*(%-?[%d.]+)%s*%]()", at) end
    key = tonumber(key or "") or key
    if not key then key, after = string.match(path, "^%[%s*[\"']([^\"']*)[\"']%s*%]()", at) end
    if not key then return nil end
    keys[#keys + 1], at = key, after
  end
  return root and keys
end

--- Follows keys as Lua would, but calls no function of the game's.
local function follow(value, keys, from, to)
  for i = from, to do
    local holder = value
    value = nil
    for _ = 1, 20 do
      if type(holder) ~= "table" then break end
      value = rawget(holder, keys[i])
      if value ~= nil then break end
      holder = debug.getmetatable(holder)
      holder = holder and rawget(holder, "__index")
    end
  end
  return value
end

---@class Watch
---@field keys any[]
---@field file string? that of its first key, if that was given
---@field value any the last that was seen
local Watch = {}
Watch.__index = Watch

---@return Watch?, string? problem
function writes.watch(path)
  local keys = keysOf(path)
  if not keys then return nil, string.format("%q is no path; give names and constant keys, as player.pos.x or enemies[2].hp", path) end
  local watch = setmetatable({ keys = keys, rewrites = {}, mayWrite = {} }, Watch)
  if keys[1] == "locals" and keys[3] then watch.file, watch.keys = keys[2], { unpack(keys, 3) } end
  watch.value = watch:read(#watch.keys)
  return watch
end

--- The top-level local that the path starts at, if it does. Which that is changes only as files load.
function Watch:getter()
  if self.declared ~= code.declared then
    self.declared = code.declared
    if self.file then self.found = (code.locals[self.file] or {})[self.keys[1]] else self.found = code.localNamed(self.keys[1]) end
  end
  return self.found
end

--- The value of the path's first keys.
function Watch:read(count)
  local getter, keys = self:getter(), self.keys
  if getter then return follow(getter(), keys, 2, count) end
  if self.file then return nil end
  return follow(rawget(_G, keys[1]), keys, 2, count)
end

--- Whether a target of the statement that is about to run is the path's own place.
function Watch:isTarget(target, place)
  local keys, own = keysOf(target), self.keys
  if not keys or keys[#keys] ~= own[#own] or (#keys == 1) ~= (#own == 1) then return false end
  local box, getter = place.locals[keys[1]] or place.upvalues[keys[1]], self:getter()
  if #keys == 1 and getter then return box and box.id == debug.upvalueid(getter, 1) end
  if #keys == 1 then return not box end
  local holder = follow(box and box.value or not box and rawget(_G, keys[1]), keys, 2, #keys - 1)
  return type(holder) == "table" and rawequal(holder, self:read(#own - 1))
end

--- Notes whether a statement is about to assign to the path, as a write of the same value leaves no trace.
function Watch:foresee(id)
  local targets = code.statements[id].targets
  if self.mayWrite[id] == nil then
    self.mayWrite[id] = targets and string.find(targets, tostring(self.keys[#self.keys]), 1, true) ~= nil or false
  end
  if not self.mayWrite[id] then return end
  local place = stack.place()
  self.rewrites[id] = false
  for target in string.gmatch(targets, "[^,]+") do
    self.rewrites[id] = self.rewrites[id] or self:isTarget(target, place)
  end
end

--- Returns whether the path has been written to since the last look, and its values before and after.
function Watch:look(id)
  local old, new = self.value, self:read(#self.keys)
  if rawequal(old, new) or old ~= old and new ~= new then
    if not self.rewrites[id] then return false end
  end
  self.value = new
  if id then self.rewrites[id] = nil end
  return true, old, new
end

--- Turns a path that starts at a variable of the paused function into one from a global or a top-level local.
---@return string? path, string? problem
function writes.fromOutside(path)
  local keys, place = keysOf(path), expressions.place
  local box = keys and place and (place.locals[keys[1]] or place.upvalues[keys[1]])
  local getter = keys and code.localNamed(keys[1])
  if not box or getter and box.id == debug.upvalueid(getter, 1) then return path end
  local queue, paths = {}, { [_G] = "" }
  local function visit(value, way)
    if type(value) == "table" and not paths[value] then queue[#queue + 1], paths[value] = value, way end
  end
  for _, file in ipairs(code.files) do
    for name, other in pairs(code.locals[file]) do
      local way = code.localNamed(name) == other and name or string.format("locals[%q].%s", file, name)
      if box.id == debug.upvalueid(other, 1) then return way .. string.sub(path, #keys[1] + 1) end
      visit(other(), way)
    end
  end
  table.insert(queue, 1, _G)
  for _, holder in ipairs(queue) do
    for key, value in _G.next, holder do
      if type(key) == "number" then visit(value, paths[holder] .. "[" .. key .. "]") end
      if type(key) == "string" and string.find(key, "^[%a_][%w_]*$") then visit(value, holder == _G and key or paths[holder] .. "." .. key) end
    end
    if #keys > 1 and paths[box.value or false] then return paths[box.value] .. string.sub(path, #keys[1] + 1) end
  end
  return nil, keys[1] .. " is a local that no global or top-level local leads to; give a path from one of those"
end

return writes
