-- The window, the desktop and the disk, which are the same for every run on every machine.
local drawing, input, link, world = use "drawing", use "input", use "link", use "world"

local DESKTOP_WIDTH, DESKTOP_HEIGHT = 1280, 720
local constant = world.constant

--- Where SDL has no driver without a screen, there is a real window.
local function hideWindow()
  pcall(ffi.cdef, "void *SDL_GL_GetCurrentWindow(void); void SDL_HideWindow(void *);")
  pcall(function()
    local sdl = world.sdl()
    sdl.SDL_HideWindow(sdl.SDL_GL_GetCurrentWindow())
  end)
end

local function patchWindow(window)
  local setMode, getMode = window.setMode, window.getMode
  local asked, windowed = {}, { 800, 600 }

  function window.setMode(width, height, flags)
    if not (tonumber(width) and tonumber(height)) then return setMode(width, height, flags) end
    local given = {}
    for name, value in pairs(flags or {}) do
      given[name] = value
    end
    asked = { fullscreen = given.fullscreen or false, fullscreentype = given.fullscreentype or "desktop" }
    window.setVSync(given.vsync)
    windowed = { tonumber(width) > 0 and width or DESKTOP_WIDTH, tonumber(height) > 0 and height or DESKTOP_HEIGHT }
    local size = asked.fullscreen and asked.fullscreentype == "desktop" and { DESKTOP_WIDTH, DESKTOP_HEIGHT } or windowed
    given.fullscreen, given.vsync, given.highdpi, given.display, given.x, given.y = false, 0, false, 1, nil, nil
    local wasOpen, oldWidth, oldHeight = window.isOpen(), getMode()
    drawing.flush()
    local isSet = setMode(size[1], size[2], given)
    drawing.windowChanged()
    if ffi.os ~= "Linux" then hideWindow() end
    local newWidth, newHeight = getMode()
    if wasOpen and asked.fullscreen and (newWidth ~= oldWidth or newHeight ~= oldHeight) then input.push("resize", newWidth, newHeight) end
    return isSet
  end

  function window.getMode()
    local width, height, flags = getMode()
    for name, value in pairs(asked) do
      flags[name] = value
    end
    flags.refreshrate, flags.x, flags.y = 60, 0, 0
    return width, height, flags
  end

  function window.updateMode(width, height, changes)
    if type(width) == "table" then width, height, changes = windowed[1], windowed[2], width end
    local _, _, flags = window.getMode()
    for name, value in pairs(changes or {}) do
      flags[name] = value
    end
    return window.setMode(width, height, flags)
  end

  function window.setFullscreen(isFull, kind)
    if isFull == asked.fullscreen and (kind or asked.fullscreentype) == asked.fullscreentype then return true end
    window.updateMode { fullscreen = isFull, fullscreentype = kind }
    if not isFull then input.push("resize", unpack(windowed)) end
    return true
  end

  function window.getFullscreen() return asked.fullscreen or false, asked.fullscreentype or "desktop" end
  function window.setVSync(vsync) asked.vsync = vsync == false and 0 or tonumber(vsync) or 1 end
  function window.getVSync() return asked.vsync end
  function window.getFullscreenModes() return { { width = DESKTOP_WIDTH, height = DESKTOP_HEIGHT }, { width = 800, height = 600 } } end
  function window.showMessageBox(title, message, buttons)
    link.note("warnings", "a message box: " .. tostring(title) .. ": " .. string.gsub(tostring(message), "%s+", " "))
    return type(buttons) ~= "table" or buttons.enterbutton or 1
  end
  window.getDesktopDimensions, window.getDisplayCount = constant(DESKTOP_WIDTH, DESKTOP_HEIGHT), constant(1)
  window.getDisplayName, window.getPosition = constant("Playhead"), constant(0, 0, 1)
  window.hasFocus, window.hasMouseFocus, window.isVisible = constant(true), constant(true), constant(true)
  window.isMinimized, window.isMaximized = constant(false), constant(false)
  for _, name in ipairs { "minimize", "maximize", "restore", "setPosition", "requestAttention" } do
    window[name] = constant()
  end
end

local function patchSystem(system)
  local clipboard = ""
  function system.getClipboardText() return clipboard end
  function system.setClipboardText(text) clipboard = tostring(text) end
  function system.openURL(address)
    link.note("warnings", "the game would open " .. tostring(address))
    return true
  end
  system.getPowerInfo, system.getProcessorCount, system.vibrate = constant("nobattery"), constant(4), constant()
end

--- Each run has its own copy of the game, made at another time.
local function patchFilesystem(filesystem)
  local getInfo = filesystem.getInfo
  function filesystem.getInfo(...)
    local info = getInfo(...)
    if info then info.modtime = world.launch.date end
    return info
  end
  function filesystem.getLastModified(path) return getInfo(path) and world.launch.date end
end

local machine = {}

function machine.install()
  love.setDeprecationOutput(false) -- it draws by the real clock
  world.onLoad("love.window", patchWindow)
  world.onLoad("love.system", patchSystem)
  world.onLoad("love.filesystem", patchFilesystem)
  world.onLoad("love.video", function(video)
    local newVideoStream = video.newVideoStream
    function video.newVideoStream(...)
      world.hazards["it plays a video, which follows the real clock"] = true
      return newVideoStream(...)
    end
  end)
end

return machine
