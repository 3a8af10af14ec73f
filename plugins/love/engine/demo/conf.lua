function love.conf(t)
  t.identity, t.window.title = "lantern", "Lantern"
  t.window.width, t.window.height = 480, 270
end
