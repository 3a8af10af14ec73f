function love.conf(t)
  t.window.width, t.window.height, t.window.vsync = 96, 64, 0
end
