-- Threads that take turns. Each is a coroutine with globals of its own, which runs at the start of each
-- frame, and whenever the game waits for it, until it waits in turn.
local clock, code, input, world = use "clock", use "code", use "input", use "world"

-- After this many looks in vain, at an empty channel or a running thread, the one who looks is waiting.
local THREAD_LOOKS, GAME_LOOKS = 10, 1000

local threads = {}

--- The threads that have been started and have not ended, oldest first, and the one that is running.
local started, current = {}, nil
--- The looks in vain of this turn, and a count that moves whenever a thread gets anything done.
local looks, progress = 0, 0
--- The globals that Lua and LÖVE come with.
local standard = {}

local function copy(value, depth)
  if type(value) ~= "table" then return value end
  if depth == 0 then error("Cycle detected in table", 0) end
  local copied = {}
  for key, item in _G.next, value do
    copied[copy(key, (depth or 100) - 1)] = copy(item, (depth or 100) - 1)
  end
  return copied
end

local function resume(thread)
  if coroutine.status(thread.routine) == "dead" then -- a search has gone back to before its end
    thread.routine = nil
    return
  end
  current, looks = thread, 0
  local isSound, problem = coroutine.resume(thread.routine, unpack(thread.arguments, 1, thread.arguments.n))
  current, looks = nil, 0
  if coroutine.status(thread.routine) ~= "dead" then return end
  if not isSound then
    thread.problem = debug.traceback(thread.routine, tostring(problem))
    input.push("threaderror", thread.object, thread.problem)
  end
  thread.routine, progress = nil, progress + 1
end

--- Gives each thread that is awake a turn.
function threads.run()
  if current or world.isAsking then return end
  looks = 0
  local i = 1
  while started[i] do
    if started[i].wakes <= clock.now() then resume(started[i]) end
    if started[i].routine then i = i + 1 else table.remove(started, i) end
  end
end

--- Whether a coroutine is one of the game's threads.
function threads.owns(routine)
  for _, thread in ipairs(started) do
    if thread.routine == routine then return true end
  end
  return false
end

--- A thread cannot be left from inside a coroutine of its own.
local function mayYield() return current and coroutine.running() == current.routine end

local function lookInVain()
  if world.isAsking then return end
  looks = looks + 1
  if mayYield() and looks > THREAD_LOOKS then
    coroutine.yield()
  elseif not current and looks > GAME_LOOKS then
    clock.pass(1e-4)
    threads.run()
  end
end

--- Lets the others run until something holds, and returns whether it did in time.
local function await(holds, timeout)
  local deadline = timeout and timeout >= 0 and clock.now() + timeout or math.huge
  while not holds() do
    if clock.now() >= deadline then return false end
    if current then
      coroutine.yield()
    else
      local before, soonest = progress, deadline
      threads.run()
      for _, thread in ipairs(started) do
        soonest = math.min(soonest, math.max(thread.wakes, clock.now() + 1e-3))
      end
      if progress == before and (soonest == math.huge or clock.slept() > 600 or world.isAsking) then
        error("the game waits for a thread that will never answer", 0)
      end
      if progress == before then clock.pass(soonest - clock.now()) end
    end
  end
  return true
end

local Channel = {}

function Channel:push(value)
  local kind = type(value)
  if kind == "function" or kind == "thread" or kind == "cdata" then error("boolean, number, string, love type, or table expected", 2) end
  self.sent, progress = self.sent + 1, progress + 1
  self.values[self.sent] = copy(value)
  return self.sent
end

function Channel:peek()
  if self.read == self.sent then lookInVain() end
  return copy(self.values[self.read + 1])
end

function Channel:pop()
  if self.read == self.sent then lookInVain() end
  if self.read == self.sent then return nil end
  local value = self.values[self.read + 1]
  self.values[self.read + 1], self.read, progress = nil, self.read + 1, progress + 1
  return value
end

function Channel:getCount()
  lookInVain()
  return self.sent - self.read
end

function Channel:hasRead(id)
  if self.read < id then lookInVain() end
  return self.read >= id
end

function Channel:demand(timeout)
  if not await(function() return self.read < self.sent end, timeout) then return nil end
  return Channel.pop(self)
end

function Channel:supply(value, timeout)
  local id = Channel.push(self, value)
  return await(function() return self.read >= id end, timeout)
end

function Channel:clear() self.values, self.read = {}, self.sent end

local function endAtomic(was, ...)
  looks = was
  return ...
end

function Channel:performAtomic(act, ...)
  local was = looks
  looks = -math.huge
  return endAtomic(was + 1, act(self.object, ...))
end

--- A thread's require is written in Lua, so that a module may wait as it loads.
local function newGlobals()
  local globals, loaded = {}, {}
  for name, value in pairs(standard) do
    globals[name] = value
  end
  globals._G, globals.love = globals, setmetatable({}, { __index = love })
  globals.package = setmetatable({ loaded = loaded }, { __index = package })
  function globals.require(name)
    if loaded[name] ~= nil then return loaded[name] end
    local chunk = not package.preload[name] and package.loaders[2](name)
    if type(chunk) ~= "function" then return require(name) end
    local module = setfenv(chunk, globals)(name)
    if module ~= nil or loaded[name] == nil then loaded[name] = module == nil or module end
    return loaded[name]
  end
  return globals
end

local Thread = {}

function Thread:start(...)
  if self.routine then return false end
  local globals = newGlobals()
  self.problem, self.wakes, self.arguments = nil, 0, copy { n = select("#", ...), ... }
  self.routine = coroutine.create(function(...)
    setfenv(0, globals) -- for the code that it loads
    return setfenv(assert(self.load()), globals)(...)
  end)
  started[#started + 1] = self
  return true
end

function Thread:wait() await(function() return not self.routine end) end
function Thread:getError() return self.problem end

function Thread:isRunning()
  if self.routine then lookInVain() end
  return self.routine ~= nil
end

local function patch(module)
  local channelType, threadType, named = world.newType("Channel", Channel), world.newType("Thread", Thread), {}
  local function make(newObject, state)
    state.object = newObject(state)
    return state.object
  end
  function module.newChannel() return make(channelType, { values = {}, sent = 0, read = 0 }) end
  function module.getChannel(name)
    named[name] = named[name] or module.newChannel()
    return named[name]
  end
  function module.newThread(source)
    if type(source) == "userdata" then source = (source:typeOf("File") and source:read() or source:getString()) .. "\n" end
    local isCode = #source >= 1024 or string.find(source, "\n") -- as LÖVE decides
    if not isCode and not love.filesystem.getInfo(source) then error("Could not open file " .. source .. ". Does not exist.", 2) end
    return make(threadType, { load = function()
      if isCode then return code.compile(source, "=thread") end
      return code.loadFromGame(source)
    end })
  end
end

--- Call it once the standard globals have been patched.
function threads.install()
  for name, value in pairs(_G) do
    standard[name] = value
  end
  world.onLoad("love.thread", patch)
  function clock.sleepInThread(seconds)
    if not mayYield() then return current ~= nil end
    current.wakes = clock.now() + seconds
    coroutine.yield()
    return true
  end
end

return threads
