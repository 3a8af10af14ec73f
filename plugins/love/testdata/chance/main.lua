-- Everything here would differ between two runs of LÖVE on its own. It prints what it comes to.
math.randomseed(os.time())
local named, things, frame = {}, {}, 0
for i = 1, 40 do
  named["key" .. i], things[{ i = i }] = i, true
end

local sound = love.audio.newSource(love.sound.newSoundData(11025, 44100, 16, 1))
local jobs, results = love.thread.getChannel("jobs"), love.thread.newChannel()
local worker = love.thread.newThread [[
  require "love.timer"
  local results = ...
  named = "the thread's own"
  while true do
    local job = love.thread.getChannel("jobs"):demand()
    love.timer.sleep(0.1)
    results:push { square = job * job }
  end
]]
worker:start(results)

function love.update(dt)
  frame = frame + 1
  local result = results:pop()
  if result then print("square " .. result.square .. " at " .. frame) end
  if frame == 1 then
    local order = {}
    for name, i in pairs(named) do order[#order + 1] = i < 4 and name or nil end
    for thing in next, things do order[#order + 1] = thing.i % 10 == 0 and thing.i or nil end
    print(table.concat(order, " "), tostring(things), dt * 60, _G.named)
    print("chance", math.random(1e6), love.math.random(1e6), os.date("%c"), os.clock(), collectgarbage("count"))
    sound:play()
    jobs:push(7)
  elseif sound and not sound:isPlaying() then
    print("silent at " .. frame)
    sound = nil
  elseif frame == 20 then
    jobs:push(8)
    print("waited for " .. results:demand().square, love.filesystem.read("save") or "no save")
    love.filesystem.write("save", "a save")
  end
end
