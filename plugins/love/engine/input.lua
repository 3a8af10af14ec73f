-- The keyboard, the mouse, the touch screen and the queue of events, none of which is the real one.
local gamepad, world = use "gamepad", use "world"

local input = {}

local keyNames = {
  ArrowLeft = "left", ArrowRight = "right", ArrowUp = "up", ArrowDown = "down", Enter = "return",
  ShiftLeft = "lshift", ShiftRight = "rshift", ControlLeft = "lctrl", ControlRight = "rctrl",
  AltLeft = "lalt", AltRight = "ralt", MetaLeft = "lgui", MetaRight = "rgui",
  Minus = "-", Equal = "=", BracketLeft = "[", BracketRight = "]", Backslash = "\\", Semicolon = ";", Quote = "'",
  Backquote = "`", Comma = ",", Period = ".", Slash = "/",
  NumpadEnter = "kpenter", NumpadAdd = "kp+", NumpadSubtract = "kp-", NumpadMultiply = "kp*", NumpadDivide = "kp/", NumpadDecimal = "kp.",
}
local UNSHIFTED, SHIFTED = "`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?'
local typedKeys = { ["\n"] = "return", ["\t"] = "tab", ["\b"] = "backspace" }
-- A desktop's usual delay and rate of key repeat, and its time for a double click, in frames.
local REPEAT_DELAY, REPEAT_PERIOD, DOUBLE_CLICK = 30, 2, 30

local function keyOf(code)
  keyNames[code] = keyNames[code] or string.lower((string.gsub(string.gsub(string.gsub(code, "^Key", ""), "^Digit", ""), "^Numpad", "kp")))
  return keyNames[code]
end

local events, frame = {}, 0
--- The keys that are held, in order, and the frame since which each is.
local keys, heldSince = {}, {}
local mouse = { x = 0, y = 0, buttons = 0, clicks = 0, clicked = -math.huge }
local touches, touchIds = {}, {}
local repeats, takesText = false, true

local function push(...) events[#events + 1] = { n = select("#", ...), ... } end

local function press(key, isRepeat)
  if repeats or not isRepeat then push("keypressed", key, key, isRepeat) end
  local letter = key == "space" and " " or string.match(key, "^kp(.)$") or #key == 1 and key
  if not (letter and takesText) or heldSince.lctrl or heldSince.rctrl then return end
  if heldSince.lshift or heldSince.rshift then
    local at = string.find(UNSHIFTED, letter, 1, true)
    letter = at and string.sub(SHIFTED, at, at) or string.upper(letter)
  end
  push("textinput", letter)
end

local function holdKeys(codes)
  local were, wereSince = keys, heldSince
  keys, heldSince = {}, {}
  for i, code in ipairs(codes) do
    keys[i] = keyOf(code)
    heldSince[keys[i]] = wereSince[keys[i]] or frame
  end
  for _, key in ipairs(were) do
    if not heldSince[key] then push("keyreleased", key, key) end
  end
  for i, key in ipairs(keys) do
    local held = frame - heldSince[key]
    if held == 0 or i == #keys and held >= REPEAT_DELAY and held % REPEAT_PERIOD == 0 then press(key, held > 0) end
  end
end

local function typeText(text)
  for letter in string.gmatch(text, utf8.charpattern) do
    local key = typedKeys[letter]
    if key then
      push("keypressed", key, key, false)
      push("keyreleased", key, key)
    elseif takesText then
      push("textinput", letter)
    end
  end
end

local function isButtonIn(buttons, button) return button >= 1 and button <= 3 and bit.band(buttons, 2 ^ (button - 1)) ~= 0 end

local function moveMouse(given, isTouch)
  local dx, dy = given.dx or 0, given.dy or 0
  if given.x then dx, dy = dx + given.x - mouse.x, dy + given.y - mouse.y end
  if dx ~= 0 or dy ~= 0 then
    mouse.x, mouse.y, mouse.clicked = mouse.x + dx, mouse.y + dy, -math.huge
    push("mousemoved", mouse.x, mouse.y, dx, dy, isTouch)
  end
  local buttons = given.buttons or 0
  for button = 1, 3 do
    local isDown = isButtonIn(buttons, button)
    if isDown ~= isButtonIn(mouse.buttons, button) then
      if isDown then mouse.clicks, mouse.clicked = frame - mouse.clicked <= DOUBLE_CLICK and mouse.clicks + 1 or 1, frame end
      push(isDown and "mousepressed" or "mousereleased", mouse.x, mouse.y, button, isTouch, mouse.clicks)
    end
  end
  mouse.buttons = buttons
  if given.wheel then push("wheelmoved", 0, given.wheel) end
end

local function moveFingers(fingers)
  for i = 1, math.max(#fingers, #touches) do
    local now, was = fingers[i], touches[i]
    touchIds[i] = touchIds[i] or newproxy()
    if not was then
      push("touchpressed", touchIds[i], now.x, now.y, 0, 0, 1)
    elseif not now then
      push("touchreleased", touchIds[i], was.x, was.y, 0, 0, 0)
    elseif now.x ~= was.x or now.y ~= was.y then
      push("touchmoved", touchIds[i], now.x, now.y, now.x - was.x, now.y - was.y, 1)
    end
  end
  touches = fingers
end

local NONE = {}

--- Makes the events by which a frame's input differs from the last.
function input.apply(given)
  frame = frame + 1
  if given.keys or keys[1] then holdKeys(given.keys or NONE) end
  if given.text then typeText(given.text) end
  local finger = given.touches and given.touches[1]
  if not given.mouse and (finger or touches[1]) then -- as SDL has it, the first finger is the mouse too
    moveMouse(finger and { x = finger.x, y = finger.y, buttons = 1 } or NONE, true)
  else
    moveMouse(given.mouse or NONE, false)
  end
  moveFingers(given.touches or NONE)
  gamepad.apply(given.buttons or NONE, given.axes or NONE, push)
end

input.push = push

--- Makes a function such as isDown, which takes several values or a table of them.
local function anyOf(isDown, check)
  return function(...)
    local list = type((...)) == "table" and ...
    for i = 1, list and #list or select("#", ...) do
      local value = list and list[i] or (select(i, ...))
      if not check(value) then return nil, value end
      if isDown(value) then return true end
    end
    return false
  end
end

local function patchKeyboard(keyboard)
  for _, name in ipairs { "isDown", "isScancodeDown" } do
    local real, valid = keyboard[name], {}
    local ask = anyOf(function(key) return heldSince[key] end, function(key)
      if key ~= nil and not valid[key] then valid[key] = pcall(real, key) end
      return valid[key]
    end)
    keyboard[name] = function(...)
      local isDown, wrong = ask(...)
      if isDown == nil then return real(wrong) end -- for LÖVE's own error
      return isDown
    end
  end
  function keyboard.setKeyRepeat(enable) repeats = enable end
  function keyboard.hasKeyRepeat() return repeats end
  function keyboard.setTextInput(enable) takesText = enable end
  function keyboard.hasTextInput() return takesText end
end

local function patchMouse(module)
  function module.getPosition() return mouse.x, mouse.y end
  function module.getX() return mouse.x end
  function module.getY() return mouse.y end
  function module.setPosition(x, y) mouse.x, mouse.y = math.floor(x), math.floor(y) end
  function module.setX(x) mouse.x = math.floor(x) end
  function module.setY(y) mouse.y = math.floor(y) end
  local real, ask = module.isDown, anyOf(function(button) return isButtonIn(mouse.buttons, tonumber(button)) end, tonumber)
  function module.isDown(...)
    local isDown, wrong = ask(...)
    if isDown == nil then return real(wrong) end
    return isDown
  end
  for setter, getter in pairs { setVisible = "isVisible", setGrabbed = "isGrabbed", setRelativeMode = "getRelativeMode", setCursor = "getCursor" } do
    local value = module[getter]()
    module[getter] = function() return value end
    module[setter] = function(given)
      value = given
      return true
    end
  end
  local newCursor = world.newType("Cursor", { getType = function(cursor) return cursor.kind end })
  function module.newCursor() return newCursor { kind = "image" } end
  function module.getSystemCursor(kind) return newCursor { kind = kind } end
  module.isCursorSupported = world.constant(true)
end

local function patchTouch(touch)
  local function fingerOf(id)
    for i, finger in ipairs(touches) do
      if touchIds[i] == id then return finger end
    end
    error("Invalid active touch ID", 3)
  end
  function touch.getTouches() return { unpack(touchIds, 1, #touches) } end
  function touch.getPosition(id) return fingerOf(id).x, fingerOf(id).y end
  function touch.getPressure(id) return fingerOf(id) and 1 end
end

local function take()
  local event = table.remove(events, 1)
  if event then return unpack(event, 1, event.n) end
end

---@param onPump fun() is called when the game asks for events
---@param endFrame fun() is called while it waits for one
function input.install(onPump, endFrame)
  world.onLoad("love.keyboard", patchKeyboard)
  world.onLoad("love.mouse", patchMouse)
  world.onLoad("love.touch", patchTouch)
  world.onLoad("love.event", function(event)
    event.pump, event.push, event.poll_i, event.poll = onPump, push, take, world.constant(take)
    function event.clear() events = {} end
    function event.quit(status) push("quit", status) end
    function event.wait()
      while not events[1] do
        endFrame()
      end
      return take()
    end
  end)
  gamepad.install(push)
end

return input
