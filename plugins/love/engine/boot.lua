-- Starts the game as LÖVE would, and answers what is asked between its frames.
local clock, code, debugger, drawing, expressions = use "clock", use "code", use "debugger", use "drawing", use "expressions"
local frames, gamepad, link, names, probes = use "frames", use "gamepad", use "link", use "names", use "probes"
local bookmarks, stack, values, world = use "bookmarks", use "stack", use "values", use "world"

local CAN = {
  "keys", "text", "mouse", "mouse_by", "touches", "axes", "batch", "digest",
  "evaluate", "variables", "sum", "check_names", "edit", "hazards", "mark", "survey", "writes", "profile", "cover", "debug",
}
local USUAL_KEYS = { "left", "right", "up", "down", "space", "return", "z", "x", "c", "w", "a", "s", "d", "lshift" }
-- A loop that goes round this often, or sleeps this long, with no call of present has no more to show.
local MOST_TURNS, LONGEST_SLEEP = 1000, 1

local answers = {}

function answers.picture()
  local picture = drawing.picture()
  if picture then return { width = picture:getWidth(), height = picture:getHeight(), format = "rgba" }, picture:getString() end
  local width, height = 800, 600
  if drawing.real.isActive and drawing.real.isActive() then width, height = drawing.real.getPixelDimensions() end
  return { width = width, height = height, format = "rgb" }, string.rep("\0", width * height * 3)
end

function answers.evaluate(message) return { values = bookmarks.evaluate(message.expressions, message.depth) } end
function answers.variables(message) return { variables = expressions.variables(message.depth) } end
function answers.sum(message) return { sum = values.sum(expressions.named(), message.depth + 1) } end
function answers.check_names(message) return { refuse = names.check(message.expression) } end
answers.lines, answers.breakpoint, answers.survey = probes.lines, debugger.check, use "survey"
answers.mark, answers["return"] = bookmarks.mark, bookmarks.back

function answers.edit(message)
  drawing.flush() -- the edit may change what the last frame has yet to draw
  probes.arm(message.probe, false)
  local answer = expressions.edit(message.code)
  probes.report(answer)
  return answer
end

function answers.hazards()
  local hazards = {}
  for hazard in pairs(world.hazards) do
    hazards[#hazards + 1] = hazard
  end
  table.sort(hazards)
  return { hazards = hazards }
end

local function unboxed(boxes)
  local named = {}
  for name, box in pairs(boxes) do
    named[name] = expressions.show(box.value, 1)
  end
  return named
end

function answers.position()
  local place = expressions.place
  local call = place and place.calls[1]
  return { at = call and {
    file = call.file, line = call.line, stack = stack.lines(place.calls), reason = frames.reason,
    locals = unboxed(place.locals), upvalues = unboxed(place.upvalues),
  } }
end

function frames.answer(message)
  local answer, data = answers[message["do"]](message)
  answer.ok = true -- so that it is an object
  link.send(answer, data)
end

--- The keys that a search presses: the usual ones that the game's source names.
local function playedKeys()
  local keys = {}
  for _, key in ipairs(USUAL_KEYS) do
    for _, text in pairs(code.texts) do
      if string.find(text, "[\"']" .. key .. "[\"']") then
        keys[#keys + 1] = key == "lshift" and "shift" or key
        break
      end
    end
  end
  return keys[1] and keys or { "left", "right", "up", "down", "space" }
end

--- Returns an error as an answer has it, and its place.
---@param calls Call[]? those of a stack that has overflowed, if it is gone
local function examine(routine, problem, calls)
  local message = tostring(problem)
  local isFull = string.find(message, "stack overflow")
  local place = isFull and { calls = calls or stack.calls(routine, true), locals = {}, upvalues = {} } or stack.place(routine)
  local call, isUnbuilt = place.calls[1] or {}, string.find(message, "^Syntax error: ")
  local file, line, rest = string.match(string.gsub(message, "^Syntax error: ", ""), "^([^\n:]+):(%d+): (.-)%s*$")
  for _, known in ipairs(code.files) do -- Lua cuts a long name short
    if file and string.sub(file, 1, 3) == "..." and string.sub(known, 4 - #file - 1) == string.sub(file, 4) then file = known end
  end
  if not (file and love.filesystem.getInfo(file)) then file, line = call.file, call.line end
  return { message = rest or message, file = file, line = tonumber(line), stack = stack.lines(place.calls), unbuilt = isUnbuilt ~= nil }, place
end

--- LÖVE's own start and loop. Frame 0 ends where the loop begins.
local function play()
  love.init()
  local turn, turns = love.run(), 0
  if frames.ended == 0 and turn then frames.endFrame() end
  while turn do
    local ended = frames.ended
    if turn() then return end
    turns = frames.ended == ended and turns + 1 or 0
    local canShow = drawing.real.isActive and drawing.real.isActive()
    if turns > 0 and (not canShow or turns >= MOST_TURNS or clock.slept() >= LONGEST_SLEEP) then frames.endFrame() end
  end
end

--- How many more times the game may show a loading screen inside frame 0. One that asks for events is no such thing.
local loadingScreens = 100

local function onPresent()
  loadingScreens = loadingScreens - 1
  if frames.ended == 0 and loadingScreens >= 0 then drawing.nextFrame() else frames.endFrame() end
end

--- A love.run that never returns begins its loop by asking for events.
local function onPump()
  loadingScreens = 0
  local caller = frames.ended == 0 and debug.getinfo(2, "f")
  if caller and caller.func == love.run then frames.endFrame() end
end

return function()
  local launch = link.receive()
  if love._version_major ~= 11 then
    link.send { refuse = "this is LÖVE " .. love._version .. ", and the bridge needs 11; set LOVE_BIN to that" }
    return link.receive()
  end
  world.launch = launch
  for i, argument in ipairs(launch.options.args or {}) do
    _G.arg[1 + i] = argument
  end
  function _G.os.exit() frames.stop() end
  for _, part in ipairs { "order", "code", "clock", "audio", "machine", "outside" } do
    use(part).install()
  end
  use("input").install(onPump, frames.endFrame)
  drawing.install(onPresent)
  use("threads").install()
  expressions.noteStandardGlobals()

  local answer = { can = CAN, inspect = { "writes", "profile", "cover", "debug" }, buttons = gamepad.buttons, fps = clock.RATE }
  function frames.onBoot() answer.play_buttons, answer.details = playedKeys(), { love = love._version } end
  if not frames.begin(launch, answer) then
    link.send(answer)
    return link.receive()
  end
  -- The game has a stack of its own, which is examined from another, as it may have overflowed.
  local deepCalls, routine, failure, place = stack.watchGrowth()
  local examineApart = coroutine.wrap(function(problem) failure, place = examine(routine, problem) end)
  routine = coroutine.create(function() return xpcall(play, examineApart) end)
  local _, isSound, problem
  while coroutine.status(routine) ~= "dead" do
    _, isSound, problem = coroutine.resume(routine)
  end
  if isSound then frames.stop() end
  if not failure then failure, place = examine(routine, problem, deepCalls()) end
  if frames.isServing then error(failure.message, 0) end -- the fault is the bridge's own
  frames.stop(failure, place)
end
