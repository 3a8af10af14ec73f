-- A tape is the calls of love.graphics in one frame, kept so that they can be made later, or never.
--
-- It is a flat list. Each call takes its kind, its function, its count of arguments, and those.
local checksum = use "checksum"

local tape = {
  STATE = 1, -- changes how later calls draw
  DRAW = 2, -- on a canvas
  SHOW = 3, -- on the screen
  WIPE = 4, -- a DRAW that is the bridge's own
  STENCIL = 5, -- the calls up to the next STENCIL_END draw to the stencil buffer
  STENCIL_END = 6,
}

local STATE, SHOW, WIPE, STENCIL, STENCIL_END = tape.STATE, tape.SHOW, tape.WIPE, tape.STENCIL, tape.STENCIL_END
local select, unpack = select, unpack

---@class Tape
---@field length integer how much of the list is in use
---@field drawn integer how much of that has really been drawn on canvases
---@field shown integer and on the screen
---@field start table[]? the calls that bring about the state that it begins in
---@field uniforms table[] the calls that give shaders the values that they had at its start

--- LÖVE's own functions.
local real
local settings = {
  getColor = "setColor", getBackgroundColor = "setBackgroundColor", getFont = "setFont", getShader = "setShader",
  getBlendMode = "setBlendMode", getLineWidth = "setLineWidth", getLineStyle = "setLineStyle", getLineJoin = "setLineJoin",
  getPointSize = "setPointSize", getScissor = "setScissor", getColorMask = "setColorMask", getStencilTest = "setStencilTest",
  isWireframe = "setWireframe", getDepthMode = "setDepthMode", getMeshCullMode = "setMeshCullMode", getFrontFaceWinding = "setFrontFaceWinding",
}

function tape.use(graphics) real = graphics end

function tape.call(act, ...) return { act, n = select("#", ...) + 1, ... } end

---@param t Tape
function tape.add(t, kind, act, ...)
  local at, count = t.length, select("#", ...)
  t[at + 1], t[at + 2], t[at + 3] = kind, act, count
  if count <= 4 then
    t[at + 4], t[at + 5], t[at + 6], t[at + 7] = ...
  elseif count <= 12 then
    t[at + 4], t[at + 5], t[at + 6], t[at + 7], t[at + 8], t[at + 9], t[at + 10], t[at + 11], t[at + 12], t[at + 13], t[at + 14], t[at + 15] = ...
  else
    local arguments = { ... }
    for i = 1, count do
      t[at + 3 + i] = arguments[i]
    end
  end
  t.length = at + 3 + count
end

--- Empties a tape for a frame that begins in the present state.
---@param t Tape
function tape.rewind(t, isActive)
  t.length, t.drawn, t.shown, t.uniforms, t.start = 0, 0, 0, {}, nil
  if not isActive then return end
  t.start = {}
  for getter, setter in pairs(settings) do
    t.start[#t.start + 1] = tape.call(real[setter], real[getter]())
  end
end

local function makeAll(calls)
  for _, call in ipairs(calls) do
    pcall(unpack(call, 1, call.n))
  end
end

--- Gives shaders the values that they had as a tape began.
function tape.restoreUniforms(t) makeAll(t.uniforms) end

--- Makes the calls from a place on, and returns where it stopped. One that fails did so for the game too,
--- or is of an object that has since been released.
local function play(t, at, drawsFrom, showsFrom)
  while at < t.length do
    local kind, act, from = t[at + 1], t[at + 2], at
    at = at + 3 + t[at + 3]
    if kind == STENCIL_END then return at end
    if kind == STENCIL then
      local keeps = from < math.min(drawsFrom, showsFrom) or t[from + 6]
      pcall(act, function() at = play(t, at, drawsFrom, showsFrom) end, t[from + 4], t[from + 5], keeps)
    elseif kind == STATE or from >= (kind == SHOW and showsFrom or drawsFrom) then
      pcall(act, unpack(t, from + 4, at))
    end
  end
  return at
end

--- Makes a tape's calls that set state and, if asked, those that have yet to draw on canvases and on the
--- screen. It leaves LÖVE's state as it is.
---@param t Tape
function tape.play(t, draws, shows)
  if not t.start then return end
  local depth = real.getStackDepth()
  real.push("all")
  real.setCanvas()
  real.origin()
  makeAll(t.start)
  play(t, 0, draws and t.drawn or math.huge, shows and t.shown or math.huge)
  for _ = depth + 1, real.getStackDepth() do
    real.pop()
  end
  t.drawn, t.shown = draws and t.length or t.drawn, shows and t.length or t.shown
end

---@param t Tape
function tape.checksum(t)
  local sum, at = 0, 0
  while at < t.length do
    local from = at
    at = at + 3 + t[at + 3]
    if t[from + 1] ~= WIPE then sum = checksum.mixAll(sum, t, from + 1, at) end
  end
  return sum
end

return tape
