-- The game's time and its random numbers. Time passes as on a display of 60 Hz with vsync: a frame takes
-- one tick, or as many as the game sleeps through.
local world = use "world"

local RATE = 60
-- A game that reads the clock this often in a frame is waiting for it to move.
local PATIENT_READS, READ_TIME = 20000, 1e-5
-- LÖVE's own loop sleeps this long in each frame, only to let other programs run.
local COURTESY = 0.001

local clock = { RATE = RATE, realTime = require("love.timer").getTime }

local ticks, slept, reads, naps = 0, 0, 0, 0
local steppedTicks, steppedSlept, delta = 0, 0, 0

function clock.now() return ticks / RATE + slept end

--- How long the game has slept in this frame.
function clock.slept() return slept end

function clock.pass(seconds) slept = slept + math.max(seconds, 0) end

function clock.nextFrame()
  ticks, slept, reads, naps = ticks + math.max(1, math.ceil(slept * RATE - 1e-6)), 0, 0, 0
end

--- Sleeps in place of the game and returns true, if that is one of its threads.
---@type fun(seconds: number): boolean
clock.sleepInThread = world.constant(false)

local function read()
  if not world.isAsking then
    reads = reads + 1
    if reads > PATIENT_READS and not clock.sleepInThread(0) then slept = slept + READ_TIME end
  end
  return clock.now()
end

local function sleep(seconds)
  seconds = tonumber(seconds) or error("bad argument #1 to 'sleep' (number expected, got " .. type(seconds) .. ")", 2)
  if world.isAsking or clock.sleepInThread(seconds) then return end
  naps = naps + 1
  if seconds > COURTESY or naps > 1 then clock.pass(seconds) end
end

local function step()
  delta = (ticks - steppedTicks) / RATE + (read() - ticks / RATE - steppedSlept)
  steppedTicks, steppedSlept = ticks, clock.now() - ticks / RATE
  return delta
end

local function date() return world.launch.date + math.floor(read()) end

local loveRandom
-- LuaJIT keeps the state of math.random in that function's one upvalue.
local luaRandom, RANDOM_SIZE = select(2, debug.getupvalue(math.random, 1)), 32

--- The state of both sources of random numbers.
---@return string lua, string? love
function clock.randomState()
  return ffi.string(ffi.cast("void *", luaRandom), RANDOM_SIZE), loveRandom and loveRandom:getState()
end

function clock.setRandomState(ofLua, ofLove)
  ffi.copy(ffi.cast("void *", luaRandom), ofLua, RANDOM_SIZE)
  if ofLove then loveRandom:setState(ofLove) end
end

function clock.install()
  local seed = world.launch.seed
  _G.os.clock = read
  function _G.os.time(fields) return fields and os.time(fields) or not fields and date() or nil end
  function _G.os.date(format, time) return os.date(format, time or date()) end
  function _G.math.randomseed(given) return math.randomseed(given or seed) end
  function _G.collectgarbage(option, argument)
    if option == "count" then return 1024 end
    return collectgarbage(option, argument)
  end
  _G.gcinfo = world.constant(1024)
  -- LÖVE seeds only its own: without a call of math.randomseed, a player gets the same numbers each time.
  world.onLoad("love.math", function(module)
    module.setRandomSeed(seed % 2 ^ 32)
    loveRandom = module._getRandomGenerator()
  end)
  world.onLoad("love.timer", function(timer)
    timer.getTime, timer.sleep, timer.step = read, sleep, step
    timer.getFPS, timer.getAverageDelta = world.constant(RATE), world.constant(1 / RATE)
    function timer.getDelta() return delta end
  end)
  socket.sleep = sleep
  function socket.gettime() return world.launch.date + read() end
end

return clock
