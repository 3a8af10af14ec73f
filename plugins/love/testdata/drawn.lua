-- Takes the place of a game's conf.lua, for the benchmark. LÖVE then draws FRAMES frames of 1/60 s as fast
-- as it can, with enter pressed in each 30th up to 90, and quits.
local frames, last = 0, tonumber(os.getenv("FRAMES"))
if love.filesystem.getInfo("theirs.lua") then require "theirs" end

local ffi = require "ffi"
ffi.cdef "void _exit(int);"
local timer, window, graphics = require "love.timer", require "love.window", require "love.graphics"
local setMode, present = window.setMode, graphics.present
function timer.sleep() end
function timer.step() return 1 / 60 end
function timer.getDelta() return 1 / 60 end
function window.showMessageBox() end
require("love.mouse").newCursor = function() end -- there are none without a display

function window.setMode(width, height, flags)
  flags = flags or {}
  flags.vsync = 0
  return setMode(width, height, flags)
end

function graphics.present()
  frames = frames + 1
  if frames == last then graphics.captureScreenshot(function() end) end
  present()
  if frames == last then ffi.C._exit(0) end -- as a bridged game is ended
  if frames <= 91 and frames % 30 < 2 and frames > 1 then
    love.event.push(frames % 30 == 0 and "keypressed" or "keyreleased", "return", "return")
  end
end
