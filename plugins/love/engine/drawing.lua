-- Draws only the frames that someone looks at, and gives each the pixels that it would have had anyway.
--
-- Calls that set state are made at once, and all calls go on the frame's tape. Those that draw are put off.
-- When a frame ends, what it would have drawn on, the screen and any canvases, is owed. The next frame
-- cancels that debt by clearing them. If it reads one instead, or changes an object that a tape still
-- needs, the tapes are played there and then.
local shapes, tape, world = use "shapes", use "tape", use "world"

local STATE, DRAW, SHOW, add, kindOf = tape.STATE, tape.DRAW, tape.SHOW, tape.add, shapes.kindOf
local SCREEN, NONE = {}, {}

local drawing = {
  --- Unless it is nil, makes each call that draws: it gets the name, LÖVE's function and the arguments.
  ---@type function?
  observer = nil,
}

local real = {}
---@type Tape, Tape
local current, previous = { length = 0, drawn = 0, shown = 0, uniforms = {} }, { length = 0, drawn = 0, shown = 0, uniforms = {} }
--- What each of the two tapes has yet to draw on. Where the last thing was to clear it, the value is that call.
local written, owed = {}, {}
--- Whether this frame's calls are made as they come, and whether it began with a transform that a tape would lose.
local isDirect, isAskew, stencils = true, false, 0
--- The canvas that is drawn on, or SCREEN. It is nil when that has to be asked.
local target
--- By object, the last frame in which a call that was put off used it, and in which one did on a canvas.
local frame, used, usedOnCanvas = 0, setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
--- By shader, the canvases that it has been sent, as a set, and the last values that it has been sent.
local sampled, uniforms = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
local captures, picture = {}, nil
--- Whether anything has really been drawn since LÖVE's own present, without which its buffers grow for ever.
local isUnpresented = false

local function owesCanvas()
  local first = next(owed)
  return first and (first ~= SCREEN or next(owed, first))
end

--- Draws what is owed and, if asked, what this frame has put off.
local function settle(drawsCurrent)
  local isOwing = next(owed)
  if not isOwing and not (drawsCurrent and next(written)) then return end
  isUnpresented = true
  tape.restoreUniforms(current)
  if isOwing then
    tape.restoreUniforms(previous)
    tape.play(previous, true, owed[SCREEN])
  end
  tape.play(current, drawsCurrent, drawsCurrent)
  owed, written = {}, drawsCurrent and {} or written
end

local function wipe(canvas, call)
  real.push("all")
  real.setScissor()
  real.setColorMask()
  real.setCanvas(canvas)
  real.clear(unpack(call, 2, call.n))
  real.pop()
end

--- Sees to it that what is about to be read or drawn on is as the last frame left it. A canvas that was
--- left clear needs none of that frame's calls.
local function need(surface)
  local debt = owed[surface]
  if debt == true or debt and (surface == SCREEN or stencils > 0) then return settle(false) end
  if debt then
    add(current, tape.WIPE, wipe, surface, debt)
    owed[surface], written[surface] = nil, debt
  end
end

--- Really draws all that has been asked for so far, and the rest of the frame as it comes.
function drawing.flush()
  settle(true)
  isDirect = isDirect or stencils == 0 -- the stencil buffer is drawn to only while a tape plays
end

local function currentTarget()
  if not target then
    local canvas, second = real.getCanvas()
    if second or type(canvas) == "table" then drawing.flush() end
    target = canvas or SCREEN
  end
  return target
end

local function copyOf(value)
  if type(value) == "userdata" then return kindOf(value) == "Transform" and value:clone() or value end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in next, value do
    copy[key] = type(key) == "number" and copyOf(item) or item
  end
  return copy
end

local function copiesOf(...)
  local all, count = { ... }, select("#", ...)
  for i = 1, count do
    all[i] = copyOf(all[i])
  end
  return unpack(all, 1, count)
end

--- Puts a call on the tape. Only the first two arguments of any function may be tables, which games reuse.
local function record(kind, act, ...)
  local first, second = ...
  if type(first) == "table" or type(second) == "table" then return add(current, kind, act, copiesOf(...)) end
  return add(current, kind, act, ...)
end

local function note(object, onto)
  used[object] = frame
  if onto ~= SCREEN then usedOnCanvas[object] = frame end
end

--- Notes what a call of draw reads, and returns whether it can be put off.
local function noteDrawable(onto, drawable, quad)
  local kind, texture = kindOf(drawable), drawable
  if kind == "SpriteBatch" or kind == "ParticleSystem" or kind == "Mesh" then texture = drawable:getTexture() end
  need(texture)
  note(drawable, onto)
  if type(quad) == "userdata" then note(quad, onto) end
  return texture ~= onto
end

local function fontOf(given) return kindOf(given) == "Font" and given or real.getFont() end

local function wrapDraw(name, check)
  local act, isDraw, isText = real[name], name == "draw", name == "print" or name == "printf"
  return function(...)
    local onto, first, second = currentTarget(), ...
    local isSound = not isText or shapes.isPrintable(first, fontOf(second))
    if not isDirect and (isAskew or not (isSound and check and check(...)) or isDraw and not noteDrawable(onto, first, second)) then
      drawing.flush()
    end
    need(onto)
    for canvas in next, next(sampled) and sampled[real.getShader() or NONE] or NONE do
      need(canvas)
    end
    record(onto == SCREEN and SHOW or DRAW, act, ...)
    if not isDirect then
      written[onto] = true
    elseif drawing.observer then
      return drawing.observer(name, act, ...)
    else
      return act(...)
    end
  end
end

local function clear(...)
  local onto, red, green, blue = currentTarget(), ...
  if type(red) == "table" then red, green, blue = red[1], red[2], red[3] end
  local isWhole = red == nil and type((...)) ~= "table" or type(red) == "number" and type(green) == "number" and type(blue) == "number"
  if not isDirect and not isWhole then drawing.flush() end
  local r, g, b, a = real.getColorMask()
  isWhole = r and g and b and a and not real.getScissor()
  if isWhole then owed[onto] = nil else need(onto) end
  if isWhole and onto == SCREEN and isUnpresented and stencils == 0 then
    isUnpresented = false
    real.present()
  end
  record(onto == SCREEN and SHOW or DRAW, real.clear, ...)
  if isDirect and drawing.observer then return drawing.observer("clear", real.clear, ...) end
  if isDirect then return real.clear(...) end
  written[onto] = isWhole and tape.call(real.clear, copiesOf(...)) or true
end

local function endStencil(isSound, problem)
  stencils = stencils - 1
  add(current, tape.STENCIL_END, false)
  if not isSound then error(problem, 0) end
end

local actions = { replace = true, increment = true, decrement = true, incrementwrap = true, decrementwrap = true, invert = true }

local function stencil(draw, action, value, keeps)
  if type(draw) ~= "function" or action and not actions[action] then drawing.flush() end
  need(currentTarget())
  add(current, tape.STENCIL, real.stencil, action, value, keeps)
  stencils = stencils + 1
  if isDirect then return endStencil(true, real.stencil(draw, action, value, keeps)) end
  -- Only LÖVE knows whether the canvas has a stencil buffer.
  if target ~= SCREEN then real.stencil(world.constant(), action, value, true) end
  written[target] = true
  endStencil(true, draw())
end

local function wrapState(name, after)
  local act = real[name]
  return function(...)
    record(STATE, act, ...)
    if after then after() end
    return act(...)
  end
end

local function forgetTarget() target = nil end

local function patchState(graphics)
  for name in string.gmatch([[setColor setBackgroundColor setFont setShader setBlendMode setLineWidth setLineStyle setLineJoin
    setPointSize setScissor intersectScissor setColorMask setStencilTest setWireframe setDepthMode setMeshCullMode
    setFrontFaceWinding push rotate scale translate shear]], "%S+") do
    graphics[name] = wrapState(name)
  end
  graphics.setCanvas, graphics.pop = wrapState("setCanvas", forgetTarget), wrapState("pop", forgetTarget)
  graphics.reset = wrapState("reset", forgetTarget)
  graphics.origin = wrapState("origin", function() isAskew = isAskew and real.getStackDepth() > 0 end)
  for _, name in ipairs { "applyTransform", "replaceTransform" } do
    local set = wrapState(name)
    graphics[name] = function(transform) return set(copyOf(transform)) end
  end
  function graphics.setNewFont(...)
    local font = real.newFont(...)
    graphics.setFont(font)
    return font
  end
end

--- What to do before a method changes an object: one that tapes name, and one that they may use unseen.
local function beforeChange(object)
  if used[object] == frame and not isDirect then return drawing.flush() end
  if usedOnCanvas[object] == frame - 1 and owesCanvas() then settle(false) end
end

local function beforeAnyChange()
  if next(written) then drawing.flush() elseif owesCanvas() then settle(false) end
end

local function guardMethods(typeName, before)
  local methods = world.methodsOf(typeName)
  for name, method in pairs(methods) do
    if type(method) == "function" and not string.find(name, "^[_gih][_esa]") and not string.find(name, "^type") and name ~= "clone" then
      methods[name] = function(object, ...)
        before(object)
        if name == "release" then shapes.released(object) end
        return method(object, ...)
      end
    end
  end
end

--- A value sent to a shader is state that no push saves, so each tape keeps what it replaced.
local function wrapSend(send)
  return function(shader, name, ...)
    local sent = uniforms[shader] or {}
    local last, kind = sent[name], kindOf((...))
    if not last or kind and kind ~= "Image" and kind ~= "Canvas" and kind ~= "Transform" then beforeAnyChange() end
    for i = 1, kind == "Canvas" and select("#", ...) or 0 do
      sampled[shader] = sampled[shader] or setmetatable({}, { __mode = "k" })
      sampled[shader][select(i, ...)] = true
    end
    if last and last.frame ~= frame then table.insert(current.uniforms, last) end
    local call = tape.call(send, shader, name, copiesOf(...))
    if name ~= nil and shader ~= nil then uniforms[shader], sent[name], call.frame = sent, call, frame end
    add(current, STATE, unpack(call, 1, call.n))
    return send(shader, name, ...)
  end
end

local function patchObjects(graphics)
  local Shader, Canvas = world.methodsOf "Shader", world.methodsOf "Canvas"
  local send, sendColor = Shader.send, Shader.sendColor
  for _, name in ipairs { "Quad", "SpriteBatch", "ParticleSystem", "Text" } do
    guardMethods(name, beforeChange)
  end
  for _, name in ipairs { "Image", "Canvas", "Font", "Mesh", "Shader" } do
    guardMethods(name, beforeAnyChange)
  end
  Shader.send, Shader.sendColor = wrapSend(send), wrapSend(sendColor)
  local generateMipmaps = Canvas.generateMipmaps -- which only looks like a getter
  function Canvas:generateMipmaps()
    beforeAnyChange()
    return generateMipmaps(self)
  end
  function Canvas:renderTo(slice, draw, ...)
    local was = { real.getCanvas() }
    if type(slice) == "number" then graphics.setCanvas(self, slice) else graphics.setCanvas(self) end
    if type(slice) == "number" then draw(...) else slice(draw, ...) end
    graphics.setCanvas(unpack(was))
  end
end

--- Reads the screen, on which all of the last frame has been drawn.
local function readScreen()
  local depth = real.getStackDepth()
  real.push("all")
  real.setCanvas()
  real.captureScreenshot(function(data) picture = data end)
  real.present()
  for _ = depth + 1, real.getStackDepth() do
    real.pop()
  end
end

--- The picture of the last whole frame, which is nil before the first.
---@return userdata? imageData
function drawing.picture()
  if not picture and frame > 1 and real.isActive and real.isActive() then
    if previous.shown == 0 and previous.isOnScreen then owed[SCREEN] = true end -- a frame has failed since
    settle(false)
    readScreen()
  end
  return picture
end

--- Ends a frame's tape, and begins the next.
function drawing.nextFrame()
  local isActive = real.isActive and real.isActive()
  for surface, debt in pairs(owed) do
    if debt == true or surface == SCREEN then settle(false) end
  end
  for canvas, debt in pairs(owed) do
    pcall(wipe, canvas, debt) -- it may have been released
  end
  owed = {}
  if picture then picture:release() end
  current, previous, owed, written = previous, current, written, {}
  isUnpresented = isUnpresented or isDirect
  previous.isOnScreen, frame, target, picture, stencils = owed[SCREEN], frame + 1, nil, nil, 0
  isDirect = not isActive or real.getStackDepth() > 0 or real.getCanvas() ~= nil or drawing.observer ~= nil
  tape.rewind(current, isActive)
  if isActive then
    local x, y = real.transformPoint(0, 0)
    local u, v = real.transformPoint(1, 2)
    isAskew = x ~= 0 or y ~= 0 or u ~= 1 or v ~= 2
  end
  if isDirect then settle(false) end
end

--- Gives the game the screenshots that it has asked for in the frame that has just ended.
function drawing.deliverCaptures()
  local asked = captures
  captures = {}
  for _, to in ipairs(asked) do
    local data = drawing.picture():clone()
    if type(to) == "function" then
      to(data)
    elseif type(to) == "string" then
      data:encode(string.lower(string.match(to, "%w+$")), to)
    else
      to:push(data)
    end
  end
end

function drawing.windowChanged() isDirect, target = true, nil end

--- A checksum of the calls of the last whole frame.
function drawing.checksum() return tape.checksum(previous) end

--- LÖVE's own functions, which draw at once.
drawing.real = real

---@param endFrame fun() is called in place of love.graphics.present
function drawing.install(endFrame)
  tape.use(real)
  world.onLoad("love.graphics", function(graphics)
    for name, act in pairs(graphics) do
      real[name] = act
    end
    for name in string.gmatch("draw drawLayer drawInstanced print printf points line rectangle circle ellipse arc polygon", "%S+") do
      graphics[name] = wrapDraw(name, shapes.checks[name])
    end
    patchState(graphics)
    patchObjects(graphics)
    graphics.clear, graphics.stencil, graphics.discard = clear, stencil, world.constant()
    function graphics.captureScreenshot(to) captures[#captures + 1] = to end
    function graphics.getStats(into) -- the real figures depend on which frames are drawn
      local stats = real.getStats(into)
      for name in pairs(real.getStats()) do
        stats[name] = 0
      end
      return stats
    end
    function graphics.present()
      if real.getCanvas() then return real.present() end -- for LÖVE's own error
      endFrame()
    end
  end)
end

return drawing
