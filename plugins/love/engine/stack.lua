-- The calls that the game is inside.
local stack = {}

local MOST_CALLS, DEEP = 40, 200

---@class Call
---@field file string
---@field line integer
---@field name string
---@field level integer for debug.getlocal, from the function that asked
---@field func function
---@field defined integer the line on which its function begins

--- The calls of the game's own functions, innermost first.
---@param routine thread? one that is failing. Default: the running one.
---@param isFull boolean? whether its stack has no room for the functions to be handed over
---@return Call[]
function stack.calls(routine, isFull)
  local calls = {}
  for level = routine and 0 or 2, 200 do
    local info = debug.getinfo(routine or coroutine.running(), level, isFull and "Sln" or "Slnf")
    if not info or #calls == MOST_CALLS then break end
    if string.sub(info.source, 1, 1) == "@" and info.currentline > 0 then
      local name = info.what == "main" and "(top level)" or info.name or "function"
      for _, callback in ipairs { "load", "run" } do -- which the bridge calls by no name
        if info.func and info.func == rawget(love, callback) then name = callback end
      end
      calls[#calls + 1] = {
        file = string.sub(info.source, 2), line = info.currentline, name = name,
        level = routine and level or level - 1, func = info.func, defined = info.linedefined,
      }
    end
  end
  return calls
end

--- LuaJIT calls no error handler when compiled code overflows the stack. Such code leaves its trace each time
--- that the stack must grow, which is otherwise rare, so the calls are noted then.
---@return fun(): Call[] deepCalls those of the last such time
function stack.watchGrowth()
  local calls = {}
  jit.attach(function()
    if debug.getinfo(DEEP, "") and coroutine.running() then calls = stack.calls() end
  end, "texit")
  return function() return calls end
end

---@param calls Call[]
---@return string[]
function stack.lines(calls)
  local lines = {}
  for i, call in ipairs(calls) do
    lines[i] = string.format("%s (%s:%d)", call.name, call.file, call.line)
  end
  return lines
end

function stack.depth()
  local low, high = 1, 64
  while debug.getinfo(high, "") do
    low, high = high, high * 2
  end
  while high - low > 1 do
    local middle = math.floor((low + high) / 2)
    if debug.getinfo(middle, "") then low = middle else high = middle end
  end
  return low
end

---@class Place
---@field calls Call[]
---@field locals table<string, { value: any }> those of the innermost call, in boxes, as they may be nil
---@field upvalues table<string, { value: any, id: userdata }>

--- Where the game is, with its variables there. It lasts after the calls have returned.
---@param routine thread? as for stack.calls
---@return Place
function stack.place(routine)
  local place = { calls = stack.calls(routine), locals = {}, upvalues = {} }
  local call = place.calls[1]
  for i = 1, call and math.huge or 0 do
    local name, value = debug.getlocal(routine or coroutine.running(), call.level, i)
    if not name then break end
    if string.sub(name, 1, 1) ~= "(" then place.locals[name] = { value = value } end
  end
  for i = 1, call and math.huge or 0 do
    local name, value = debug.getupvalue(call.func, i)
    if not name then break end
    place.upvalues[name] = { value = value, id = debug.upvalueid(call.func, i) }
  end
  return place
end

return stack
