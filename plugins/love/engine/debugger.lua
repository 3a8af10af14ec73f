-- Breakpoints, and stepping by line.
local bookmarks, code, expressions, stack, writes = use "bookmarks", use "code", use "expressions", use "stack", use "writes"

local debugger = {}

local function fileNamed(name)
  if love.filesystem.getInfo(name, "file") then return name end
  for _, file in ipairs(code.files) do
    if string.sub(file, -#name - 1) == "/" .. name then return file end
  end
end

local function nextLine(file, line)
  local text, statements = code.texts[file] or love.filesystem.read(file), {}
  if not (loadstring(text) and pcall(use "rewrite", text, file, statements)) then return nil end
  for _, statement in ipairs(statements) do
    if statement.line >= line then return statement.line end
  end
end

--- Where a function's first statement is, by the function's name in the source.
local function startOf(name)
  local wanted = string.gsub(name, ":", ".")
  for _, file in ipairs(code.files) do
    local statements = {}
    if string.find(code.texts[file], string.match(name, "[%w_]*$"), 1, true) then pcall(use "rewrite", code.texts[file], file, statements) end
    for _, statement in ipairs(statements) do
      if string.gsub(statement.routine.name, ":", ".") == wanted then return file, statement.line end
    end
  end
  local chunk = expressions.compile(wanted)
  local _, value = pcall(chunk or error)
  local info = type(value) == "function" and debug.getinfo(value, "S")
  local file = info and string.match(info.source, "^@(.*)")
  if file then return file, nextLine(file, info.linedefined + (info.lastlinedefined > info.linedefined and 1 or 0)) end
end

--- The answer to the message "breakpoint".
function debugger.check(point)
  local _, mistake = expressions.compile(point.when or "true")
  if mistake then return { refuse = "when: " .. mistake } end
  if point.on_write then
    local path, problem = writes.fromOutside(point.on_write)
    return { on_write = path, refuse = problem or select(2, writes.watch(path)) }
  end
  local name, line = string.match(point.at, "^(.*):(%d+)$")
  local file = name and fileNamed(name)
  if name and not file then return { refuse = "the game has no file " .. name .. "; give a path from its folder, as main.lua:12" } end
  if name then line = nextLine(file, tonumber(line)) else file, line = startOf(point.at) end
  if line then return { at = file .. ":" .. line } end
  if name then return { refuse = "no line of " .. file .. " runs from " .. point.at .. " on" } end
  return { refuse = "there is no function " .. point.at .. "; give its name as the source has it, or file:line" }
end

--- The last statement that was begun in this frame, and how deep the game was when it last paused.
local last, pausedDepth = nil, 0

local Trap = {}
Trap.__index = Trap

--- What decides whether to pause, during one message.
function debugger.arm(probe, isPaused)
  local trap = setmetatable({ lines = {}, watches = {}, motion = probe.motion, isFromPause = isPaused }, Trap)
  for _, point in ipairs(probe.breakpoints or {}) do
    local file, line = string.match(point.at or "", "^(.*):(%d+)$")
    local watch = point.on_write and writes.watch(point.on_write)
    if watch then trap.watches[#trap.watches + 1], watch.point = watch, point end
    if file then
      trap.lines[tonumber(line)] = trap.lines[tonumber(line)] or {}
      trap.lines[tonumber(line)][file] = point
    end
  end
  return trap
end

--- Returns the reason if the point's condition holds. One that fails pauses too, so that the fault is seen.
local function ifHolds(point, reason)
  if not point.when then return reason end
  expressions.place = stack.place()
  local value = bookmarks.evaluate({ point.when }, 0, true)[1]
  expressions.place = nil
  if value.error then return reason .. "; its condition fails: " .. value.error end
  return value.holds and reason
end

--- Returns why to pause before a statement, if there is a reason.
function Trap:before(id)
  local statement, was = code.statements[id], last and code.statements[last]
  local isSameLine = was and id > last and was.line == statement.line and was.file == statement.file and was.routine == statement.routine
  last = id
  for _, watch in ipairs(self.watches) do
    watch:foresee(id)
  end
  if isSameLine then return nil end
  local point = self.lines[statement.line] and self.lines[statement.line][statement.file]
  local reason = point and ifHolds(point, "breakpoint")
  if reason then return reason end
  local motion = self.motion
  if not motion or motion == "continue" then return nil end
  if motion == "into" or not self.isFromPause then return "step" end
  local depth = stack.depth()
  return (depth < pausedDepth or depth == pausedDepth and motion == "next") and "step" or nil
end

function Trap:after(id)
  for _, watch in ipairs(self.watches) do
    local reason = watch:look(id) and ifHolds(watch.point, "write to " .. watch.point.on_write)
    if reason then return reason end
  end
end

---@param depth integer that of the stack, in a function that a hook has called
function debugger.notePause(depth) pausedDepth = depth end

function debugger.nextFrame() last = nil end

return debugger
