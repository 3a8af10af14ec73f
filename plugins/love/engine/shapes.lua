-- Tells whether a call that draws is sure to succeed. Only such a call may be put off: any other is made
-- at once, so that its error comes from the game's own line.
local select, type = select, type

local shapes = {}

local kinds = setmetatable({}, { __mode = "k" })

--- The name of a LÖVE object's type, which is nil for anything else and for an object that is released.
function shapes.kindOf(value)
  if type(value) ~= "userdata" then return nil end
  if kinds[value] == nil then
    local methods = debug.getmetatable(value)
    local isLove, kind = pcall(methods and rawget(methods, "typeOf") or error, value, "Object")
    kind = isLove and kind and value:type()
    if (kind == "Image" or kind == "Canvas") and (value:getTextureType() ~= "2d" or not value:isReadable()) then kind = "Texture" end
    kinds[value] = kind
  end
  return kinds[value] or nil
end
local kindOf = shapes.kindOf

function shapes.released(object) kinds[object] = false end

local function isOptional(value) return value == nil or type(value) == "number" end

local function areOptional(a, b, c, d, e, f, g, h, i)
  return isOptional(a) and isOptional(b) and isOptional(c) and isOptional(d) and isOptional(e)
    and isOptional(f) and isOptional(g) and isOptional(h) and isOptional(i)
end

local function areNumbers(a, b, c, d) return type(a) == "number" and type(b) == "number" and type(c) == "number" and type(d) == "number" end

local modes, arcs = { fill = true, line = true }, { pie = true, open = true, closed = true }
local alignments = { left = true, center = true, right = true, justify = true }
local drawables = { Image = true, Canvas = true, SpriteBatch = true, ParticleSystem = true, Text = true, Mesh = true }

--- Whether the arguments are pairs of coordinates, or one table of them.
local function arePoints(least, ...)
  local list, count = ..., select("#", ...)
  if type(list) == "table" then count = #list else list = { ... } end
  for i = 1, count do
    if type(list[i]) ~= "number" then return false end
  end
  return count >= 2 * least and count % 2 == 0
end

--- For each function, whether its arguments are sound.
shapes.checks = {
  rectangle = function(mode, x, y, width, height, ...) return modes[mode] and areNumbers(x, y, width, height) and areOptional(...) end,
  circle = function(mode, x, y, radius, ...) return modes[mode] and areNumbers(x, y, radius, 0) and areOptional(...) end,
  ellipse = function(mode, x, y, a, b, ...) return modes[mode] and areNumbers(x, y, a, b) and areOptional(...) end,
  polygon = function(mode, ...) return modes[mode] and arePoints(3, ...) end,
  line = function(...) return arePoints(2, ...) end,
  points = function(...) return arePoints(1, ...) end,
}

function shapes.checks.arc(mode, x, y, radius, from, to, ...)
  if arcs[x] then return shapes.checks.arc(mode, y, radius, from, to, ...) end
  return modes[mode] and areNumbers(x, y, radius, from) and type(to) == "number" and areOptional(...)
end

function shapes.checks.draw(drawable, quad, ...)
  local kind = kindOf(drawable)
  if type(quad) == "userdata" then return (kind == "Image" or kind == "Canvas") and kindOf(quad) == "Quad" and areOptional(...) end
  return drawables[kind] and areOptional(quad, ...) and (quad ~= nil or (...) == nil)
end

function shapes.checks.print(_, font, ...)
  if kindOf(font) == "Font" then return areOptional(...) end
  return areOptional(font, ...)
end

function shapes.checks.printf(text, x, y, limit, alignment, ...)
  if kindOf(x) == "Font" then return shapes.checks.printf(text, y, limit, alignment, ...) end
  return areNumbers(x, y, limit, 0) and (alignment == nil or alignments[alignment]) and areOptional(...)
end

--- Measures what is to be printed, which fails for bad text. That also puts its glyphs in the font's
--- texture, where their places would otherwise depend on which frames are drawn.
function shapes.isPrintable(text, font)
  if type(text) ~= "table" then return (pcall(font.getWidth, font, text)) end
  for _, part in ipairs(text) do
    local isSound = type(part) == "table" and areNumbers(part[1], part[2], part[3], part[4] or 1) or pcall(font.getWidth, font, part)
    if not isSound then return false end
  end
  return true
end

return shapes
