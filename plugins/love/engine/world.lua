-- What the parts of the bridge share.
local world = {
  --- The boot message
  launch = {},
  --- Whether these frames are played for the first time, so that the game may reach outside itself
  isFirst = false,
  --- Whether the code that is running is an expression, which must leave no trace
  isAsking = false,
  --- What the game has done that may keep it from repeating, as a set
  hazards = {},
}

--- Calls patch with one of LÖVE's modules as soon as that is loaded, which conf.lua may decide against.
---@param name string
---@param patch fun(module: table)
function world.onLoad(name, patch)
  if package.loaded[name] then return patch(package.loaded[name]) end
  local open = package.preload[name]
  if not open then return end
  package.preload[name] = function(...)
    local module = open(...)
    module = type(module) == "table" and module or package.loaded[name]
    patch(module)
    return module
  end
end

--- The methods of one of LÖVE's types.
---@param name string
---@return table
function world.methodsOf(name) return debug.getregistry()[name] end

--- SDL's functions, as far as they have been declared.
function world.sdl() return ffi.os == "Windows" and ffi.load("SDL2") or ffi.C end

--- A function that always returns the same.
function world.constant(...)
  local values, count = { ... }, select("#", ...)
  return function() return unpack(values, 1, count) end
end

--- Makes a type that passes for one of LÖVE's, and returns what makes one. Its methods get the state that
--- the object was made with, in place of the object.
---@param name string
---@param methods table<string, function>
---@return fun(state: table): userdata
function world.newType(name, methods)
  local states, model = setmetatable({}, { __mode = "k" }), newproxy(true)
  local all = getmetatable(model)
  all.__index, all.__tostring = all, world.constant(name .. ": 0x0")
  all.type, all.release = world.constant(name), world.constant(true)
  function all.typeOf(_, other) return other == name or other == "Object" end
  for key, method in pairs(methods) do
    all[key] = function(object, ...) return method(states[object], ...) end
  end
  return function(state)
    local object = newproxy(model)
    states[object] = state
    return object
  end
end

return world
