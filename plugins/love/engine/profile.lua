-- The real time between one statement and the next. That is Lua's alone, as drawing is put off.
local clock, code, stack = use "clock", use "code", use "stack"

local now = clock.realTime

-- The stack is looked at about this often, in seconds, for what functions cost with all that they call.
local SAMPLE_PERIOD = 2e-4

local Profile = {}
Profile.__index = Profile

local function newProfile()
  return setmetatable({ runs = {}, costs = {}, totals = {}, frames = {}, frame = 0, unsampled = 0, since = now() }, Profile)
end

--- Charges the time since the last statement began to that one.
function Profile:charge()
  local id, time = self.running, now()
  local cost = (time - self.since) * clock.RATE
  self.since = time
  if not id or code.statements[id].file == "conf.lua" then return end -- after that, LÖVE opens its window
  self.costs[id], self.frame, self.unsampled = (self.costs[id] or 0) + cost, self.frame + cost, self.unsampled + cost
  if self.unsampled < SAMPLE_PERIOD * clock.RATE then return end
  local seen = {}
  for _, call in ipairs(stack.calls()) do
    local key = call.file .. ":" .. math.max(call.defined, 1)
    if not seen[key] then seen[key], self.totals[key] = true, (self.totals[key] or 0) + self.unsampled end
  end
  self.unsampled, self.since = 0, now()
end

function Profile:before(id)
  self:charge()
  self.running, self.runs[id] = id, (self.runs[id] or 0) + 1
end

function Profile:endFrame()
  self:charge()
  self.frames[#self.frames + 1], self.frame, self.running = self.frame, 0, nil
end

function Profile:report(answer)
  local lines, functions, byRoutine = {}, {}, {}
  for id, statement in ipairs(code.statements) do
    local runs, cost, last, routine = self.runs[id] or 0, self.costs[id] or 0, lines[#lines], statement.routine
    if last and last.line == statement.line and last.file == statement.file then
      last.runs, last.cost = math.max(last.runs, runs), last.cost + cost
    else
      lines[#lines + 1] = { file = statement.file, line = statement.line, runs = runs, cost = cost }
    end
    if runs > 0 and not byRoutine[routine] then
      byRoutine[routine] = { name = routine.name, file = routine.file, line = routine.line, calls = routine.first == statement and runs or 0, self = 0 }
      functions[#functions + 1] = byRoutine[routine]
    end
    if runs > 0 then byRoutine[routine].self = byRoutine[routine].self + cost end
  end
  for _, entry in ipairs(functions) do
    entry.total = math.max(self.totals[entry.file .. ":" .. entry.line] or 0, entry.self)
  end
  answer.lines, answer.functions, answer.frame_costs = lines, functions, self.frames
end

return newProfile
