-- Sounds that play by the game's time. The sources are LÖVE's own, but none is ever started.
local clock, link, world = use "clock", use "link", use "world"

local MOST_PLAYING = 64 -- as in LÖVE

---@class Playback
---@field at number seconds into the sound, as of since
---@field since number? the game's time, while it plays
---@field name string?
---@field kind string?
---@field rate number? samples in a second
---@field queued number[]? the length of each buffer of a queue
---@type table<userdata, Playback>
local states = setmetatable({}, { __mode = "k" })
--- The sources that play, oldest first.
local playing = {}
local real = {}

local function stateOf(source)
  if not states[source] then
    real.isLooping(source) -- fails for what is no source
    states[source] = { at = 0 }
  end
  return states[source]
end

local function halt(source)
  for i, other in ipairs(playing) do
    if other == source then table.remove(playing, i) end
  end
  states[source].since = nil
end

local function stop(source)
  local state = stateOf(source)
  halt(source)
  state.at, state.queued = 0, state.queued and {}
end

local function position(source)
  local state = stateOf(source)
  return state.at + (state.since and (clock.now() - state.since) * real.getPitch(source) or 0)
end

--- Brings a source up to now, which is done at each frame and before its pace changes.
local function settle(source)
  local state = stateOf(source)
  if not state.since then return end
  state.at, state.since = position(source), clock.now()
  local queued = state.queued
  while queued and queued[1] and state.at >= queued[1] do
    state.at = state.at - table.remove(queued, 1)
  end
  state.length = state.length or real.getDuration(source)
  if queued and not queued[1] then return stop(source) end
  if queued or state.length < 0 or state.at < state.length - 1e-9 then return end
  if not real.isLooping(source) or state.length == 0 then return stop(source) end
  state.at = state.at % state.length
end

local function play(source)
  local state = stateOf(source)
  if state.since then return true end
  if #playing == MOST_PLAYING or state.queued and not state.queued[1] then return false end
  playing[#playing + 1], state.since = source, clock.now()
  if real.getVolume(source) > 0 then link.note("sounds", state.name or "made in code") end
  return true
end

local function pause(source)
  settle(source)
  halt(source)
end

local function unitOf(source, unit)
  if unit ~= "samples" then return 1 end
  local length = real.getDuration(source)
  return states[source].rate or length > 0 and math.floor(real.getDuration(source, "samples") / length + 0.5) or 44100
end

local function queue(source, data, ...)
  local state, size = stateOf(source), nil
  if not state.queued then return real.queue(source, data, ...) end
  if #state.queued == state.buffers then return false end
  if select("#", ...) > 0 then size = select(math.min(select("#", ...), 2), ...) end
  state.queued[#state.queued + 1] = (size or data:getSize()) / state.bytesPerSecond
  return true
end

local function patchSource(Source)
  for name, method in pairs(Source) do
    real[name] = method
  end
  Source.play, Source.stop, Source.pause, Source.queue = play, stop, pause, queue
  function Source:isPlaying() return stateOf(self).since ~= nil end
  function Source:tell(unit) return position(self) * unitOf(self, unit) end
  function Source:getType() return stateOf(self).kind or real.getType(self) end
  function Source:getFreeBufferCount() return stateOf(self).queued and states[self].buffers - #states[self].queued or 0 end
  function Source:seek(offset, unit)
    if not tonumber(offset) or tonumber(offset) < 0 then return real.seek(self, offset, unit) end
    settle(self)
    states[self].at = offset / unitOf(self, unit)
  end
  function Source:setPitch(pitch)
    settle(self)
    return real.setPitch(self, pitch)
  end
  function Source:clone()
    local copy, state = real.clone(self), stateOf(self)
    states[copy] = { at = 0, name = state.name, kind = state.kind, length = state.length }
    return copy
  end
  function Source:release()
    if states[self] then halt(self) end
    return real.release(self)
  end
end

--- Makes a function of love.audio, which takes several sources or a table of them, or none for all that play.
local function forEach(act)
  return function(...)
    local sources = select("#", ...) == 0 and { unpack(playing) } or type((...)) == "table" and ... or { ... }
    if select("#", ...) > 0 and (...) == nil then error("bad argument #1 (Source expected, got nil)", 2) end
    for _, source in ipairs(sources) do
      act(source)
    end
    return act == play or act == pause and select("#", ...) == 0 and sources or nil
  end
end

--- The file that each decoder or sound's data came from.
local origins = setmetatable({}, { __mode = "k" })

local function nameOf(from)
  if type(from) == "string" then return from end
  return type(from) == "userdata" and from.getFilename and from:getFilename() or origins[from]
end

local function patchSound(module)
  for _, name in ipairs { "newSoundData", "newDecoder" } do
    local make = module[name]
    module[name] = function(from, ...)
      local made = make(from, ...)
      origins[made] = nameOf(from)
      return made
    end
  end
end

local function patchAudio(module)
  patchSource(world.methodsOf "Source")
  module.play, module.stop, module.pause = forEach(play), forEach(stop), forEach(pause)
  function module.getActiveSourceCount() return #playing end
  function module.getRecordingDevices() return {} end
  local newSource, newQueue = module.newSource, module.newQueueableSource
  -- Nothing is heard, so no file need be decoded, which is most of what many games do as they start.
  function module.newSource(from, kind)
    local isFile = type(from) == "string"
    local isMade, source = pcall(newSource, from, isFile and kind == "static" and "stream" or kind)
    if not isMade then return newSource(from, kind) end
    states[source] = { at = 0, name = nameOf(from), kind = isFile and kind or nil }
    return source
  end
  function module.newQueueableSource(rate, bits, channels, buffers)
    local source = newQueue(rate, bits, channels, buffers)
    states[source] = { at = 0, rate = rate, queued = {}, buffers = real.getFreeBufferCount(source), bytesPerSecond = rate * bits / 8 * channels }
    return source
  end
end

local audio = {}

function audio.install()
  world.onLoad("love.audio", patchAudio)
  world.onLoad("love.sound", patchSound)
end

function audio.nextFrame()
  for i = #playing, 1, -1 do
    settle(playing[i])
  end
end

return audio
