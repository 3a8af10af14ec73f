-- Lantern: gather the fireflies, and keep away from the bats. Arrows move, and space dashes.
local SPEED, DASH, WIDTH, HEIGHT = 90, 2.5, 480, 270

local player = { x = WIDTH / 2, y = HEIGHT / 2, dash = 0, safe = 0 }
local fireflies, bats = {}, {}
local score, lives = 0, 3

local function somewhere()
  return { x = love.math.random(20, WIDTH - 20), y = love.math.random(30, HEIGHT - 20), phase = love.math.random() * 6 }
end

local function isNear(a, b, distance)
  return (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 < distance ^ 2
end

local function addBat()
  bats[#bats + 1] = { x = -10, y = love.math.random(30, HEIGHT - 20), speed = love.math.random(40, 80) }
end

local function held(key)
  local pad = love.joystick.getJoysticks()[1]
  return (love.keyboard.isDown(key) or pad and pad:isGamepadDown("dp" .. key)) and 1 or 0
end

local function movePlayer(dt)
  local speed = SPEED * (player.dash > 0.4 and DASH or 1)
  player.x = math.max(8, math.min(WIDTH - 8, player.x + (held("right") - held("left")) * speed * dt))
  player.y = math.max(8, math.min(HEIGHT - 8, player.y + (held("down") - held("up")) * speed * dt))
  player.dash, player.safe = math.max(player.dash - dt, 0), math.max(player.safe - dt, 0)
end

function love.load()
  for i = 1, 5 do
    fireflies[i] = somewhere()
  end
  addBat()
end

function love.keypressed(key)
  if key == "space" and player.dash == 0 then
    player.dash = 0.6
  end
end

function love.update(dt)
  if lives == 0 then return end
  movePlayer(dt)
  for i, firefly in ipairs(fireflies) do
    firefly.phase = firefly.phase + 4 * dt
    if isNear(player, firefly, 12) then
      score = score + 1
      fireflies[i] = somewhere()
      if score % 3 == 0 then addBat() end
    end
  end
  for _, bat in ipairs(bats) do
    bat.x = (bat.x + 10 + bat.speed * dt) % (WIDTH + 20) - 10
    if player.safe == 0 and isNear(player, bat, 10) then
      lives, player.safe = lives - 1, 2
      print("bitten; lives left: " .. lives)
    end
  end
end

function love.draw()
  love.graphics.clear(0.05, 0.06, 0.15)
  love.graphics.setColor(1, 0.8, 0.4, 0.12)
  love.graphics.circle("fill", player.x, player.y, 30 + score)
  love.graphics.setColor(0.7, 1, 0.3)
  for _, firefly in ipairs(fireflies) do
    love.graphics.circle("fill", firefly.x, firefly.y, 3 + math.sin(firefly.phase))
  end
  love.graphics.setColor(0.7, 0.4, 0.8)
  for _, bat in ipairs(bats) do
    local flap = 4 * math.sin(bat.x / 4)
    love.graphics.line(bat.x - 8, bat.y + flap, bat.x, bat.y, bat.x + 8, bat.y + flap)
  end
  love.graphics.setColor(1, 0.8, 0.4, player.safe > 0 and 0.5 or 1)
  love.graphics.rectangle("fill", player.x - 4, player.y - 6, 8, 12)
  love.graphics.setColor(1, 1, 1)
  love.graphics.print("fireflies " .. score .. "   lives " .. lives, 8, 6)
  if lives == 0 then
    love.graphics.printf("The lantern is out.", 0, HEIGHT / 2, WIDTH, "center")
  end
end
