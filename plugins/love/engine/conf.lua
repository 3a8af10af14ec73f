-- This takes the place of the game's conf.lua, which is the first file that LÖVE runs. It puts the game's
-- own back, and starts LÖVE again from inside the bridge. It never returns.
os.remove("conf.lua")
os.rename("conf.lua.original", "conf.lua")
package.loaded.conf = nil

-- The bridge has its own globals, as games replace LÖVE's and Lua's. It reaches the game's as _G.
local globals = {}
for name, value in pairs(_G) do
  globals[name] = value
end
for _, library in ipairs { "string", "table", "math", "os", "io", "debug", "coroutine" } do
  globals[library] = {}
  for name, value in pairs(_G[library]) do
    globals[library][name] = value
  end
end
globals.socket, globals.ffi, globals.bit, globals.utf8 = require "socket", require "ffi", require "bit", require "utf8"

-- Now and then LuaJIT compiles a function that takes "..." and calls C so that its arguments shift. Only
-- these files, whose work is in plain loops, are compiled.
local compiled = {}
for name in string.gmatch("bookmarks checksum clock code debugger json names order probes profile rewrite survey values writes", "%S+") do
  compiled[name] = true
end

local folder, loaded = os.getenv("PLAYHEAD_BRIDGE"), {}
function globals.use(name)
  if not loaded[name] then
    local file = assert(globals.io.open(folder .. "/" .. name .. ".lua", "rb"))
    local chunk = assert(globals.loadstring(file:read("*a"), "=playhead/" .. name))
    file:close()
    if not compiled[name] then jit.off(chunk, true) end
    loaded[name] = globals.setfenv(chunk, globals)() or true
  end
  return loaded[name]
end

local _, problem = pcall(globals.use("boot"))
globals.io.stderr:write(globals.tostring(problem), "\n")
globals.os.exit(1)
