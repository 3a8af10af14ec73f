-- The user's own Lua: expressions, edits, and the names that they can see.
local clock, code, order, checksum, values, world = use "clock", use "code", use "order", use "checksum", use "values", use "world"

local expressions = {
  ---@type Place? where the game is paused or has failed, whose variables hide all others
  place = nil,
}

local function setLocal(getter, value)
  debug.setupvalue(getter, 1, value)
  jit.flush() -- compiled code takes a local that is never assigned for a constant
end

local function localsOf(_, file)
  local getters = code.locals[file] or error("no file named " .. tostring(file) .. " has been loaded", 0)
  return setmetatable({}, {
    __index = function(_, name) return getters[name] and getters[name]() end,
    __newindex = function(_, name, value) setLocal(getters[name] or error(file .. " has no local " .. name, 0), value) end,
  })
end
local byFile = setmetatable({}, { __index = localsOf })

local function lookUp(_, name)
  local place = expressions.place
  local box = place and (place.locals[name] or place.upvalues[name])
  if box then return box.value end
  local getter = code.localNamed(name)
  if getter then return getter() end
  local value = rawget(_G, name)
  if value == nil and name == "locals" then return byFile end
  return value
end

local scope = setmetatable({}, {
  __index = lookUp,
  __newindex = function(_, name, value)
    if world.isAsking then error("an expression cannot assign to " .. name, 0) end
    local getter = code.localNamed(name)
    if getter then setLocal(getter, value) else rawset(_G, name, value) end
  end,
})

local function wording(problem) return (string.gsub(tostring(problem), "^code:%d+: ", "")) end

local compiled = setmetatable({}, { __mode = "v" })

---@return function? chunk, string? problem
function expressions.compile(text)
  if compiled[text] then return compiled[text] end
  local chunk, problem = loadstring("return " .. text .. "\n", "=code")
  compiled[text] = chunk and setfenv(chunk, scope)
  return chunk, problem and wording(problem)
end

local function endAsking(was, ofLua, ofLove, ...)
  world.isAsking = was
  if ofLua then clock.setRandomState(ofLua, ofLove) end
  if not was then order.forgetBorrowed() end
  return ...
end

--- Runs a function so that the game's time, its random numbers and its order of keys stay as they are.
local function ask(mayCall, question, ...)
  local was, ofLua, ofLove = world.isAsking, nil, nil
  if mayCall then ofLua, ofLove = clock.randomState() end
  world.isAsking = true
  return endAsking(was, ofLua, ofLove, pcall(question, ...))
end

--- values.show, for outside an expression.
function expressions.show(value, depth) return select(2, ask(false, values.show, value, depth)) end

local function valueOf(chunk, depth)
  local value = chunk()
  return { value = values.show(value, depth), holds = value and true or false }
end

--- An expression's value as a message has it.
function expressions.evaluate(text, depth)
  local chunk, mistake = expressions.compile(text)
  if not chunk then return { error = mistake, malformed = true } end
  local isSound, result = ask(string.find(text, "(", 1, true), valueOf, chunk, depth)
  return isSound and result or { error = wording(result) }
end

function expressions.evaluateAll(texts, depth)
  local all = {}
  for i, text in ipairs(texts) do
    all[i] = expressions.evaluate(text, depth)
  end
  return all
end

--- Runs statements or an expression for their effects, and returns the answer.
function expressions.edit(text)
  local chunk, mistake = code.compile("return " .. text .. "\n", "=code")
  if not chunk then chunk, mistake = code.compile(text, "=code") end
  if not chunk then return { refuse = wording(mistake), malformed = true } end
  local function answer(isSound, ...)
    if not isSound then return { refuse = wording((...)) } end
    local returned = {}
    for i = 1, select("#", ...) do
      returned[i] = expressions.show((select(i, ...)), 2)
    end
    return { returned = returned }
  end
  return answer(pcall(setfenv(chunk, scope)))
end

local standard = { arg = true }

--- Call it before any of the game's code has run.
function expressions.noteStandardGlobals()
  for name in pairs(_G) do
    standard[name] = true
  end
end

local function isState(value) return value ~= nil and type(value) ~= "function" and type(value) ~= "userdata" end

--- The game's globals and top-level locals, less its code and its assets.
function expressions.named()
  local named, modules = {}, {}
  for _, module in pairs(package.loaded) do
    if type(module) == "table" then modules[module] = true end
  end
  for name, value in next, _G do
    if type(name) == "string" and not standard[name] and isState(value) then named[name] = value end
  end
  for _, file in ipairs(code.files) do
    for name, getter in pairs(code.locals[file]) do
      local value = getter()
      if isState(value) and (file == "main.lua" or not modules[value]) and not rawequal(named[name], value) then
        named[code.localNamed(name) == getter and name or string.format("locals[%q].%s", file, name)] = value
      end
    end
  end
  return named
end

function expressions.variables(depth) return select(2, ask(false, values.showNamed, expressions.named(), depth)) end

--- A checksum of the numbers and booleans among the globals and main.lua's locals, in any order.
function expressions.checksum()
  local sum = 0
  for _, value in next, _G do
    if type(value) ~= "string" then sum = bit.tobit(sum + checksum.mix(1, value) - 1) end
  end
  for _, getter in pairs(code.locals["main.lua"] or {}) do
    if type(getter()) ~= "string" then sum = bit.tobit(sum + checksum.mix(1, getter()) - 1) end
  end
  return sum
end

return expressions
