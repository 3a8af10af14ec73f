-- What looks inside the frames of one message. In a game that was booted to be inspected, each statement
-- announces itself to the hooks that are set here.
local code, debugger, drawing, expressions = use "code", use "debugger", use "drawing", use "expressions"
local newProfile, observePixel, stack, world, writes = use "profile", use "pixel", use "stack", use "world", use "writes"

local probes = {
  --- The frame of the message that is running
  frame = 0,
  --- Answers messages until the game is to go on.
  ---@type fun(reason: string, count: integer)
  pause = nil,
}

local hooks, statements = code.hooks, code.statements
local probe, watch, observer, profile, trap = {}, nil, nil, nil, nil
local found, reached, isReached = {}, {}, {}
--- The hooks that have run in this frame, which says where a pause is, and the last statement that began.
local count, running = 0, nil
--- The frames up to this one only teach the observer of a pixel which canvases to watch.
local unreported = -1

local function keep(old, new, call, statement)
  if probe.writes.changes_only and rawequal(old, new) or probes.frame <= unreported then return end
  local calls = stack.calls()
  local at = statement or calls[1] or {}
  found[#found + 1] = {
    frame = probes.frame, file = at.file, line = at.line, stack = stack.lines(calls), call = call,
    old = expressions.show(old, 1), new = expressions.show(new, 1),
  }
  if #found > probe.writes.limit then table.remove(found, 1) end
end

local function look(id, by)
  local isWritten, old, new = watch:look(id)
  if isWritten then keep(old, new, nil, statements[by]) end
end

local function mayPause(reason)
  count = count + 1
  if probe.pause_at then reason = probe.pause_at.count == count and probe.pause_at.reason end
  if not reason then return end
  debugger.notePause(stack.depth())
  probes.pause(reason, count)
end

local function before(id)
  if world.isAsking then return end
  if profile then profile:before(id) end
  if probe.cover and not isReached[id] then isReached[id], reached[#reached + 1] = true, statements[id] end
  if watch then
    look(nil, running) -- a condition or a return has written
    if not probe.writes.changes_only then watch:foresee(id) end
  end
  running = id
  if trap then mayPause(trap:before(id)) end
end

local function after(id)
  if world.isAsking then return end
  if profile then
    profile:charge()
    profile.running = id
  end
  if watch then look(id, id) end
  running = id
  if trap then mayPause(trap:after(id)) end
end

--- Starts on a message's probe, and returns why that is refused, if it is.
---@param mayStop boolean whether the game can be paused
---@return string?
function probes.arm(given, mayStop, isPaused)
  local target, problem = given and given.writes or {}, nil
  probe, probes.frame, found, unreported, watch, running = given or {}, 0, {}, -1, nil, nil
  if target.path then watch, problem = writes.watch(target.path) end
  observer = target.pixel and observePixel(target.pixel, keep)
  profile = probe.profile and newProfile()
  trap = mayStop and (probe.breakpoints or probe.motion or probe.pause_at) and debugger.arm(probe, isPaused)
  local isHooked = probe.cover or watch or profile or trap
  hooks.before, hooks.after = isHooked and before or hooks.nothing, isHooked and after or hooks.nothing
  -- Compiled code keeps no local that it has no more use for.
  if trap and jit.status() then
    jit.off()
    jit.flush()
  end
  return target.addr and "a LÖVE game has no RAM; give value or pixel" or problem
end

---@param left integer how many frames the message asks for after this one
function probes.beginFrame(frame, left)
  probes.frame, count = frame, 0
  debugger.nextFrame()
  -- Each frame clears the pixel, so only the last few can hold its last writes.
  local isWatched = observer and (probe.writes.changes_only or left <= probe.writes.limit)
  if isWatched and not drawing.observer and left >= probe.writes.limit and not probe.writes.changes_only then unreported = frame end
  drawing.observer = isWatched and observer or nil
  if isWatched then drawing.flush() end
end

--- Whether the message is so near its end that stopping early would lose what has been learnt.
function probes.isConcluding() return drawing.observer and not probe.writes.changes_only end

function probes.endFrame()
  if profile then profile:endFrame() end
  if watch then look(nil, running) end
end

--- Adds what was found to an answer.
function probes.report(answer)
  if watch then look(nil, nil) end -- an edit has written
  if profile then profile:report(answer) end
  answer.writes, answer.reached = found, {}
  for i, statement in ipairs(reached) do
    answer.reached[i] = { file = statement.file, line = statement.line }
  end
  reached, drawing.observer = {}, nil
  probes.arm(nil)
end

--- The answer to the message "lines".
function probes.lines()
  local files = {}
  for _, statement in ipairs(statements) do
    files[statement.file] = files[statement.file] or {}
    table.insert(files[statement.file], statement.line)
  end
  return { files = files }
end

return probes
