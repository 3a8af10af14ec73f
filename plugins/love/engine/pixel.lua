-- Finds the calls that draw a pixel, by reading it back after each. Where a canvas is drawn over it, the
-- next frames watch that canvas's pixel too, since the calls that matter drew there.
local drawing, shapes, values, world = use "drawing", use "shapes", use "values", use "world"

local real, SCREEN = drawing.real, {}
local GL_RGBA, GL_UNSIGNED_BYTE = 0x1908, 0x1401
local readPixels, rgba = nil, ffi.new("uint8_t[4]")

local function colorAt(point, isScreen)
  if not readPixels then
    pcall(ffi.cdef, "void *SDL_GL_GetProcAddress(const char *);") -- the game may have declared it
    readPixels = ffi.cast("void (__stdcall *)(int, int, int, int, unsigned, unsigned, void *)", world.sdl().SDL_GL_GetProcAddress("glReadPixels"))
  end
  real.flushBatch()
  readPixels(point[1], isScreen and real.getPixelHeight() - 1 - point[2] or point[2], 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba)
  return string.format("#%02x%02x%02x", rgba[0], rgba[1], rgba[2]), rgba[3]
end

--- The pixel of a canvas that a call of draw puts at a point, if any.
local function pointIn(canvas, point, quad, ...)
  local x, y = real.inverseTransformPoint(point[1] + 0.5, point[2] + 0.5)
  local left, top, width, height = 0, 0, canvas:getDimensions()
  local placing = { quad, ... }
  if shapes.kindOf(quad) == "Quad" then placing, left, top, width, height = { ... }, quad:getViewport() end
  local transform = type(placing[1]) == "userdata" and placing[1] or love.math.newTransform(placing[1] or 0, placing[2] or 0, unpack(placing, 3, 9))
  x, y = transform:inverseTransformPoint(x, y)
  if x >= 0 and y >= 0 and x < width and y < height then return { math.floor(left + x), math.floor(top + y) } end
end

local function describe(name, ...)
  local parts = {}
  for i = 1, math.min(select("#", ...), 10) do
    parts[i] = string.gsub(values.show((select(i, ...)), 0)[1], '^"(%[.*%])"$', "%1")
  end
  return "love.graphics." .. name .. "(" .. table.concat(parts, ",") .. ")"
end

--- Returns an observer for drawing. found gets the colors before and after each call that changes the
--- pixel or clears it, and that call.
---@param point integer[]
---@param found fun(old: string, new: string, call: string)
return function(point, found)
  local watched = { [SCREEN] = point }
  return function(name, act, ...)
    local onto = real.getCanvas() or SCREEN
    local at = watched[onto]
    if not at then return act(...) end
    local old, oldAlpha = colorAt(at, onto == SCREEN)
    act(...)
    local new, newAlpha = colorAt(at, onto == SCREEN)
    if new == old and newAlpha == oldAlpha and name ~= "clear" then return end
    found(old, new, describe(name, ...))
    if name == "draw" and shapes.kindOf((...)) == "Canvas" and love.math then watched[...] = pointIn((...), at, select(2, ...)) end
  end
end
