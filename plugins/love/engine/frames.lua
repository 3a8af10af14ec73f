-- Runs the frames that a message asks for. The game keeps its own loop: messages are answered from inside
-- love.graphics.present, or from wherever else it has paused, failed or quit.
local audio, clock, drawing, expressions, input = use "audio", use "clock", use "drawing", use "expressions", use "input"
local json, link, probes, stack, checksum = use "json", use "link", use "probes", use "stack", use "checksum"
local bookmarks, threads, world = use "bookmarks", use "threads", use "world"

local frames = {
  --- Answers any message but run.
  ---@type fun(message: table)
  answer = nil,
  --- Completes the answer to boot.
  ---@type fun()
  onBoot = nil,
  --- How many frames have ended
  ended = 0,
  --- What every answer says of a game that cannot go on
  status = nil,
  --- Why the game is paused
  reason = nil,
  --- Whether a message is being answered, so that the code which runs cannot end a frame
  isServing = false,
}

--- The message whose frames are running: itself, its answer so far, and its place among its spans.
local job

local function digest()
  local ofLua, ofLove = clock.randomState()
  return checksum.mix(checksum.mix(checksum.mix(drawing.checksum(), ofLua), ofLove), expressions.checksum())
end

---@param answer table what it starts with
function frames.begin(message, answer)
  local total = 0
  for _, span in ipairs(message.spans or {}) do
    total = total + span.frames
  end
  job = { message = message, answer = answer, total = total, span = 0, left = 0, nextDigest = 1, began = clock.realTime() }
  answer.frames, answer.samples, answer.digests, world.isFirst = 0, {}, {}, message.first
  answer.refuse = probes.arm(message.probe, true, frames.reason ~= nil)
  return not answer.refuse
end

--- The input that the pilot gives for the next frame, or nil if it is at fault.
local function steer()
  local value = bookmarks.evaluate({ job.message.pilot }, 3, true)[1]
  local text = value.value and value.value[1]
  if not text or text ~= job.steered then
    value.tell, value.frame = "pilot", job.answer.frames + 1
    link.send(value)
    job.steered, job.input = text, link.receive().input
  end
  return job.input
end

local function beginFrame()
  local message, answer = job.message, job.answer
  if answer.frames == job.total then return false end
  if job.left == 0 then job.span, job.left = job.span + 1, message.spans[job.span + 1].frames end
  local held = message.spans[job.span].input
  if message.pilot then held = steer() end
  if not held then return false end
  job.left, answer.frames = job.left - 1, answer.frames + 1
  clock.nextFrame()
  audio.nextFrame()
  input.apply(held)
  probes.beginFrame(answer.frames, job.total - answer.frames)
  return true
end

local function sample()
  local all = bookmarks.evaluate(job.message.watch, 1, job.message.each_frame or job.message.lenient)
  local text = json.encode(all)
  if text ~= job.sampled then table.insert(job.answer.samples, { frame = job.answer.frames, values = json.raw(text) }) end
  job.sampled = text
end

--- Does what the message asks after each frame, and returns whether to stop.
local function observe()
  local message, answer, isOver = job.message, job.answer, false
  if message.digest_at and message.digest_at[job.nextDigest] == answer.frames then
    job.nextDigest = job.nextDigest + 1
    table.insert(answer.digests, { frame = answer.frames, sum = digest() })
  end
  if message.each_frame then sample() end
  answer["until"] = message["until"] and bookmarks.evaluate(message["until"], 0, true)
  for _, value in ipairs(answer["until"] or {}) do
    isOver = isOver or value.holds or value.error and not message.lenient
  end
  local isLate = message.ms and answer.frames > 0 and clock.realTime() - job.began > message.ms / 1000
  return isOver or isLate and not probes.isConcluding()
end

local function reply(isWhole)
  local message, answer = job.message, job.answer
  if message["do"] == "boot" then frames.onBoot() end
  if isWhole and (message.digest or message["do"] == "boot") then answer.digest = digest() end
  if message.watch and not message.each_frame then sample() end
  probes.report(answer)
  for name, value in pairs(frames.status or {}) do
    answer[name] = value
  end
  link.send(answer)
end

--- Answers messages, and returns once one has the game go on.
local function serve()
  frames.isServing = true
  while true do
    local message = link.receive()
    if message["do"] ~= "run" then
      frames.answer(message)
    elseif frames.begin(message, {}) and (frames.reason or beginFrame()) then
      break
    else
      reply(not frames.reason)
    end
  end
  frames.isServing, frames.reason, frames.status, expressions.place = false, nil, nil, nil
end

function frames.endFrame()
  if frames.isServing or world.isAsking then return end
  probes.endFrame()
  drawing.nextFrame()
  drawing.deliverCaptures()
  frames.ended = frames.ended + 1
  if observe() or not beginFrame() then
    reply(true)
    serve()
  end
  threads.run()
end

function probes.pause(reason, count)
  frames.reason, frames.status, expressions.place = reason, { state = "break", pause = { count = count, reason = reason } }, stack.place()
  job.answer["until"] = nil
  reply(false)
  serve()
end

--- Answers for a game that has quit or failed, for good.
---@param failure table? the error as an answer has it
---@param place Place? where that was
function frames.stop(failure, place)
  if frames.isServing then error("this would end the game", 0) end
  probes.endFrame()
  frames.status, expressions.place = { state = not failure and "ended" or nil, error = failure }, place
  if not failure then observe() end
  reply(not failure)
  serve()
end

return frames
