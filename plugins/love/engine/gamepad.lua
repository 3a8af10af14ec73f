-- One gamepad, laid out as an Xbox controller is on Linux. Games change their prompts and controls when
-- they find one, so it is plugged in only once it is used.
local world = use "world"

local gamepad = { buttons = {} }

local BUTTONS = {
  "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start", "guide", "leftstick", "rightstick",
  "dpup", "dpdown", "dpleft", "dpright",
}
local RAW_BUTTONS = 11 -- the rest are its hat
local AXES = { "leftx", "lefty", "rightx", "righty", "triggerleft", "triggerright" }
--- LÖVE's names for Playhead's, where they differ.
local names = {
  lb = "leftshoulder", rb = "rightshoulder", lt = "triggerleft", rt = "triggerright", ls = "leftstick", rs = "rightstick",
  up = "dpup", down = "dpdown", left = "dpleft", right = "dpright",
}
for name in string.gmatch("a b x y lb rb lt rt back start ls rs up down left right", "%S+") do
  table.insert(gamepad.buttons, "pad_" .. name)
end

local held, axes, isPlugged = {}, { 0, 0, 0, 0, 0, 0 }, false

local function hat()
  local way = (held.dpleft and "l" or held.dpright and "r" or "") .. (held.dpup and "u" or held.dpdown and "d" or "")
  return way == "" and "c" or way
end

local function isAnyDown(nameOf)
  return function(_, ...)
    for _, button in ipairs(type((...)) == "table" and ... or { ... }) do
      if held[nameOf(button)] then return true end
    end
    return false
  end
end

local constant = world.constant
local joystick = world.newType("Joystick", {
  isConnected = constant(true), isGamepad = constant(true), getName = constant("Playhead gamepad"), getID = constant(1, 0),
  getGUID = constant(string.rep("0", 32)), getDeviceInfo = constant(0, 0, 0), getConnectedIndex = constant(1),
  getAxisCount = constant(#AXES), getButtonCount = constant(RAW_BUTTONS), getHatCount = constant(1), getHat = hat,
  isVibrationSupported = constant(false), setVibration = constant(false), getVibration = constant(0, 0),
  getGamepadMapping = constant(), getGamepadMappingString = constant(),
  isGamepadDown = isAnyDown(function(name) return name end),
  isDown = isAnyDown(function(number) return number <= RAW_BUTTONS and BUTTONS[number] or "" end),
  getAxis = function(_, axis) return axes[axis] or 0 end,
  getAxes = function() return unpack(axes) end,
  getGamepadAxis = function(_, name)
    for i, axis in ipairs(AXES) do
      if axis == name then return axes[i] end
    end
    error("Invalid gamepad axis: " .. tostring(name), 2)
  end,
}) {}

local function plugIn(push)
  if not isPlugged then push("joystickadded", joystick) end
  isPlugged = true
end

function gamepad.apply(buttons, sticks, push)
  if buttons[1] or sticks[1] then plugIn(push) end
  if not isPlugged or not love.joystick then return end
  local were, wasHat = held, hat()
  held = {}
  for _, name in ipairs(buttons) do
    name = string.sub(name, #"pad_" + 1)
    held[names[name] or name] = true
  end
  for i, name in ipairs(BUTTONS) do
    if held[name] ~= were[name] then
      local change = held[name] and "pressed" or "released"
      if i <= RAW_BUTTONS then push("joystick" .. change, joystick, i) end
      push("gamepad" .. change, joystick, name)
    end
  end
  if hat() ~= wasHat then push("joystickhat", joystick, 1, hat()) end
  for i, name in ipairs(AXES) do
    local value = held[name] and 1 or sticks[i] or 0
    if axes[i] ~= value then
      axes[i] = value
      push("joystickaxis", joystick, i, axes[i])
      push("gamepadaxis", joystick, name, axes[i])
    end
  end
end

function gamepad.install(push)
  world.onLoad("love.joystick", function(module)
    if world.launch.options.gamepad then plugIn(push) end
    function module.getJoysticks() return { isPlugged and joystick or nil } end
    function module.getJoystickCount() return isPlugged and 1 or 0 end
  end)
end

return gamepad
