-- Takes a game back without starting it again, for a search: every table and upvalue that it can reach is
-- put back as it was. What LÖVE's own objects hold is not, so Playhead checks each find on a new run.
local clock, code, expressions, shapes = use "clock", use "code", use "expressions", use "shapes"
local stack, threads = use "stack", use "threads"

local next, type, rawequal, rawget, rawset, metatableOf = next, type, rawequal, rawget, rawset, debug.getmetatable

local bookmarks = {}

--- The bridge's files whose variables are part of the game's state.
local simulated = {}
for name in string.gmatch("audio clock gamepad input outside threads world", "%S+") do
  simulated["=playhead/" .. name] = true
end

local harmless = { ["and"] = true, ["or"] = true, ["not"] = true, type = true, tostring = true, tonumber = true }

local slots = {}
--- The last copy of each table, which the next bookmark shares if it is still right.
local copies = setmetatable({}, { __mode = "kv" })
local upvalueCounts = setmetatable({}, { __mode = "k" })

local function upvalueCount(func)
  if not upvalueCounts[func] then
    local info = debug.getinfo(func, "Su")
    local isGames = info.what ~= "C" and not string.find(info.source, "^=playhead/") and not string.find(info.source, "^=%[love ")
    upvalueCounts[func] = (isGames or simulated[info.source]) and info.nups or 0
  end
  return upvalueCounts[func]
end

local function isSame(a, b) return rawequal(a, b) or not rawequal(a, a) and not rawequal(b, b) end -- NaN too

local function isAlike(t, copy)
  local count = 0
  for key, value in next, t do
    if not isSame(copy[key], value) then return false end
    count = count + 1
  end
  for _ in next, copy do
    count = count - 1
  end
  return count == 0
end

local function copyOf(t)
  local copy = copies[t]
  if copy and isAlike(t, copy) then return copy end
  copy = {}
  for key, value in next, t do
    copy[key] = value
  end
  copies[t] = copy
  return copy
end

--- Whether something has state that cannot be put back, and that games depend on.
local function isOpaque(value, kind)
  if kind == "thread" then return coroutine.status(value) == "suspended" and not threads.owns(value) end
  return kind == "cdata" or shapes.kindOf(value) == "World"
end

local isPlain = { number = true, string = true, boolean = true, ["nil"] = true }

--- Returns the state of all that some roots lead to.
local function capture(roots)
  local state = { tables = {}, copies = {}, metatables = {}, upvalues = {}, generators = {} }
  local queue, count, seen = {}, 0, {}
  local function visit(value)
    if not isPlain[type(value)] and not seen[value] then
      count = count + 1
      seen[value], queue[count] = true, value
    end
  end
  visit(roots)
  local at, tables, upvalues = 0, 0, state.upvalues
  while at < count do
    at = at + 1
    local value = queue[at]
    local kind = type(value)
    if kind == "table" then
      tables = tables + 1
      state.tables[tables], state.copies[tables], state.metatables[tables] = value, copyOf(value), metatableOf(value) or false
      visit(state.metatables[tables])
      for key, item in next, value do
        visit(key)
        visit(item)
      end
    elseif kind == "function" then
      for i = 1, upvalueCount(value) do
        local _, held = debug.getupvalue(value, i)
        upvalues[#upvalues + 1] = { value, i, held }
        visit(held)
      end
    elseif isOpaque(value, kind) then
      state.isPartial = true
    elseif kind == "userdata" then
      if shapes.kindOf(value) == "RandomGenerator" then state.generators[value] = value:getState() end
      visit(metatableOf(value))
    end
  end
  return state
end

--- Whether the game is no longer as it was captured.
local function hasChanged(state)
  for i, t in ipairs(state.tables) do
    if not isAlike(t, state.copies[i]) or not rawequal(metatableOf(t), state.metatables[i] or nil) then return true end
  end
  for _, upvalue in ipairs(state.upvalues) do
    if not isSame(select(2, debug.getupvalue(upvalue[1], upvalue[2])), upvalue[3]) then return true end
  end
  for generator, text in pairs(state.generators) do
    if generator:getState() ~= text then return true end
  end
  return false
end

local function restore(state)
  for i, t in ipairs(state.tables) do
    local copy, metatable = state.copies[i], state.metatables[i] or nil
    for key in next, t do
      if copy[key] == nil then rawset(t, key, nil) end
    end
    for key, value in next, copy do
      if not rawequal(rawget(t, key), value) then rawset(t, key, value) end
    end
    if not rawequal(metatableOf(t), metatable) then debug.setmetatable(t, metatable) end
  end
  for _, upvalue in ipairs(state.upvalues) do
    debug.setupvalue(upvalue[1], upvalue[2], upvalue[3])
  end
  for generator, text in pairs(state.generators) do
    generator:setState(text)
  end
end

--- Whether an expression calls anything but functions that surely change nothing.
local function mayChangeGame(expression)
  for callee in string.gmatch(expression, "([%w_.:%])]+)%s*[({\"']") do
    if not (string.find(callee, "^math%.") or string.find(callee, "^string%.") or harmless[callee]) then return true end
  end
end

--- By expression: "always" if it calls nothing, true once it has had a value and changed nothing, false once it has changed something.
local isClean = {}

--- Evaluates expressions, and takes back what the functions that they call have done.
---@param isHurried boolean? spares those that have been clean so far, as a copy of the game costs more than a frame
function bookmarks.evaluate(texts, depth, isHurried)
  local state
  for _, text in ipairs(texts) do
    if isClean[text] == nil and not mayChangeGame(text) then isClean[text] = "always" end
    local isSpared = isClean[text] == "always" or isHurried and isClean[text]
    state = state or not isSpared and capture { _G, code.locals, expressions.place }
  end
  if not state then return expressions.evaluateAll(texts, depth) end
  local all = {}
  for i, text in ipairs(texts) do
    all[i] = expressions.evaluate(text, depth)
    if isClean[text] ~= "always" and hasChanged(state) then
      isClean[text] = false
      restore(state)
    elseif isClean[text] == nil and not all[i].error then
      isClean[text] = true
    end
  end
  return all
end

--- The answer to the message "mark".
function bookmarks.mark(message)
  local calls, locals = stack.calls(), {}
  for i, call in ipairs(calls) do -- those of a loop that is the game's own
    locals[i] = { func = call.func, count = 0 }
    while debug.getlocal(call.level, locals[i].count + 1) do
      locals[i].count = locals[i].count + 1
      locals[i][locals[i].count] = select(2, debug.getlocal(call.level, locals[i].count))
    end
  end
  local state = capture { _G, code.locals, locals }
  if state.isPartial then return { refuse = "the game has a physics world, a coroutine or FFI data" } end
  state.lines, state.locals, state.random = table.concat(stack.lines(calls)), locals, { clock.randomState() }
  slots[message.slot] = state
  return {}
end

--- The answer to the message "return".
function bookmarks.back(message)
  local calls, state = stack.calls(), slots[message.slot]
  if table.concat(stack.lines(calls)) ~= state.lines then return { refuse = "the game is in another loop" } end
  restore(state)
  for i, call in ipairs(calls) do
    for j = 1, state.locals[i].count do
      debug.setlocal(call.level, j, state.locals[i][j])
    end
  end
  clock.setRandomState(unpack(state.random))
  return {}
end

return bookmarks
