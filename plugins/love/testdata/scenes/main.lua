-- Each scene draws in a way that is easy to get wrong when drawing is put off. They depend only on the
-- frame, so LÖVE on its own gives the right pictures: with "shoot", it saves each frame of each scene.
local g = love.graphics
local FRAMES = 12
local n, image, quad, batch, first, second, shader, particles, text, mesh, transform, color, points

local function reset()
  g.reset()
  local pixels = love.image.newImageData(16, 16)
  pixels:mapPixel(function(x, y) return x / 16, y / 16, (x + y) % 2, 1 end)
  n, image, quad, first, second = 0, g.newImage(pixels), g.newQuad(0, 0, 8, 8, 16, 16), g.newCanvas(), g.newCanvas()
  batch, particles, text = g.newSpriteBatch(image), g.newParticleSystem(image), g.newText(g.getFont())
  mesh, transform, color, points = g.newMesh { { 0, 0 }, { 30, 0 }, { 0, 30 } }, love.math.newTransform(), { 1, 1, 1 }, { 0, 0, 9, 9 }
  shader = g.newShader [[uniform float red; uniform Image other;
    vec4 effect(vec4 c, Image t, vec2 at, vec2 p) { return vec4(red, Texel(other, p / 96.0).g, c.b, 1); }]]
  shader:send("other", image)
  particles:setParticleLifetime(9)
  particles:setSpeed(200)
end

local function dot(y) g.rectangle("fill", 6 * n, y or 4, 5, 5) end

local scenes = {
  function() -- shapes and text, in state that lasts from frame to frame
    g.circle("line", 40, 30, n + 3)
    g.setLineWidth(1 + n % 3)
    g.print({ { 1, 0, 0 }, string.char(64 + n), { 0, 1, 0 }, "é" .. n }, 3.3, 20.6, 0.1)
    g.printf("a b " .. n, 0, 40, 90, "right")
    g.setColor(1, n / FRAMES, 0)
  end,
  function() -- tables and a transform that are used again
    for i = 1, 3 do
      color[2], points[3] = i / 3, 20 * i + n
      g.setColor(color)
      g.line(points)
      g.applyTransform(transform:translate(0.5, 0))
    end
  end,
  function() -- objects that change between two draws
    for i = 0, 1 do
      quad:setViewport(8 * i, n % 8, 8, 8)
      text:set(i .. n)
      mesh:setVertex(1, n + i, 9 * i)
      g.draw(image, quad, 20 * i, n)
      g.draw(text, 50, 20 * i)
      g.draw(mesh, 30 * i, 30)
    end
  end,
  function() -- a trail on a canvas that is never cleared, from objects that change before the next draw
    batch:clear()
    batch:add(quad, 7 * n, 30)
    particles:emit(1)
    particles:update(1 / 60)
    first:renderTo(function()
      g.draw(batch)
      g.draw(particles, 0, 50)
      dot()
    end)
    g.draw(first)
  end,
  function() -- a canvas that is cleared after its use
    g.setCanvas(first)
    dot()
    g.setCanvas()
    g.draw(first)
    g.setCanvas(first)
    g.clear(0, 0, n / FRAMES, 1)
    g.setCanvas()
  end,
  function() -- two canvases that feed each other, and one that is drawn on only now and then
    first, second = second, first
    g.setCanvas(first)
    g.clear()
    g.draw(second, 0, 3)
    if n % 5 == 1 then dot() end
    g.setCanvas()
    g.draw(first)
  end,
  function() -- a shader whose values change within a frame, and which reads a canvas
    g.setShader(shader)
    dot(4)
    shader:send("red", n / FRAMES)
    dot(14)
    shader:send("red", 1 - n / FRAMES)
    shader:send("other", first)
    g.rectangle("fill", 0, 24, 96, 30)
    g.setShader()
    first:renderTo(function() dot(40) end)
  end,
  function() -- a stencil, with an object that changes inside it, and a clear of only a part
    g.stencil(function()
      for i = 0, n % 2 do
        quad:setViewport(0, 0, 8 + 4 * i, 8)
        g.draw(image, quad, 30 * i + n, 10)
      end
    end)
    g.setStencilTest("greater", 0)
    g.circle("fill", 20, 15, 25)
    g.setStencilTest()
    g.setCanvas(first)
    g.setScissor(6 * n, 40, 4, 4)
    g.clear(1, 0, 0)
    g.setScissor()
    g.setCanvas()
    g.draw(first)
  end,
  function() -- an image that is released or changed after it is drawn
    local pixels = love.image.newImageData(4, 4)
    pixels:setPixel(n % 4, 1, 1, 1, 1, 1)
    local brief = g.newImage(pixels)
    g.draw(brief, 0, 0, 0, 5)
    brief:release()
    g.draw(image, 40, 0, 0, 3)
    image:setFilter(n % 2 == 0 and "nearest" or "linear")
  end,
}

local scene, isShooting = 0, false

function love.load(arguments) isShooting = arguments[1] == "shoot" end

function love.update()
  if scene == 0 or n == FRAMES then
    scene = scene + 1
    reset()
  end
  n = n + 1
end

function love.draw()
  if not scenes[scene] then return love.event.quit() end
  scenes[scene]()
  if isShooting then g.captureScreenshot(("%03d.png"):format((scene - 1) * FRAMES + n)) end
end
