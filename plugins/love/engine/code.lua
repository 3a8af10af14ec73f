-- Every way by which a game loads code, and what is known of the code that it has loaded.
local link, order, rewrite, world = use "link", use "order", use "rewrite", use "world"

local function nothing() end

local code = {
  ---@type Statement[] those of all files, in a game that was booted to be inspected
  statements = {},
  ---@type table<string, table<string, function>> by file and name, a function whose one upvalue is a top-level local
  locals = {},
  ---@type string[] the files, in the order in which they were first loaded
  files = {},
  ---@type table<string, string>
  texts = {},
  --- Counts the locals that have been declared
  declared = 0,
}

--- What rewritten code calls. A probe replaces before and after.
code.hooks = { meet = order.meet, before = nothing, after = nothing, nothing = nothing }

function code.hooks.declare(file, name, getter) code.locals[file][name], code.declared = getter, code.declared + 1 end

local rewritten = {}

--- A file is rewritten once, so that its statements keep their numbers.
local function rewriteFile(text, file)
  if code.texts[file] ~= text then
    if not code.texts[file] then code.files[#code.files + 1], code.locals[file] = file, {} end
    code.texts[file], rewritten[file] = text, rewrite(text, file, world.launch.inspected and code.statements or nil)
  end
  return rewritten[file]
end

--- loadstring, for the text of a game's file or, with no file, for other code.
---@return function? chunk, string? problem
function code.compile(text, chunkName, file, mode)
  local chunk, problem = loadstring(text, chunkName or text, mode)
  if not chunk or string.byte(text) == 27 or not file and not string.find(text, "[", 1, true) then return chunk, problem end
  local isRewritten, changed = pcall(file and rewriteFile or rewrite, text, file)
  local better = isRewritten and loadstring(changed, chunkName or text)
  if not better and file then link.note("warnings", file .. " could not be prepared, so its lines and locals are out of sight") end
  return better or chunk
end

--- The name by which a file is known, which is its path from the game's folder.
local function nameOf(path)
  local folder = string.gsub(world.launch.folder, "\\", "/") .. "/"
  path = string.gsub(path, "\\", "/")
  if string.sub(path, 1, #folder) == folder then path = string.sub(path, #folder + 1) end
  return (string.gsub(string.gsub(string.gsub("/" .. path, "/+", "/"), "/%./", "/"), "^/", ""))
end

local filesystem = love.filesystem
local read, getInfo, getRequirePath = filesystem.read, filesystem.getInfo, filesystem.getRequirePath

local function loadFromGame(path)
  local text, problem = read(path)
  if not text then return nil, problem end
  local file = nameOf(path)
  local chunk, mistake = code.compile(text, "@" .. file, file)
  if not chunk then error("Syntax error: " .. mistake .. "\n", 0) end
  return chunk
end
code.loadFromGame = loadFromGame

local function loadFromDisk(path, mode, globals)
  local handle, problem = io.open(path or "", "rb")
  if not handle then return nil, "cannot open " .. problem end
  local text, file = handle:read("*a") or "", nameOf(path)
  handle:close()
  local chunk, mistake = code.compile(text, "@" .. file, file, mode)
  return chunk and globals and setfenv(chunk, globals) or chunk, mistake
end

local function loadText(source, chunkName, mode, globals)
  if type(source) == "function" then
    local parts = {}
    for part in source do
      if part == "" then break end
      parts[#parts + 1] = part
    end
    source, chunkName = table.concat(parts), chunkName or "=(load)"
  end
  if type(source) ~= "string" then return load(source, chunkName, mode, globals) end
  local file = type(chunkName) == "string" and nameOf((string.gsub(chunkName, "^[@=]", "")))
  file = file and string.find(file, "%.lua$") and read(file) == source and file or nil
  local chunk, problem = code.compile(source, file and "@" .. file or chunkName, file, mode)
  if not chunk then return nil, problem end
  return type(globals) == "table" and setfenv(chunk, globals) or chunk
end

local function searchGame(name)
  name = string.gsub(name, "%.", "/")
  for pattern in string.gmatch(getRequirePath(), "[^;]+") do
    local path = string.gsub(pattern, "%?", function() return name end)
    local info = getInfo(path)
    if info and info.type ~= "directory" then return loadFromGame(path) end
  end
  return "\n\tno '" .. name .. "' in LOVE game directories."
end

local function searchDisk(name)
  local path, problem = package.searchpath(name, package.path)
  return path and assert(loadFromDisk(path)) or problem
end

function code.install()
  setmetatable(_G.string, { __index = { playhead = code.hooks } })
  -- LÖVE puts its two searchers between Lua's first and second.
  package.loaders[2], package.loaders[4] = searchGame, searchDisk
  filesystem.load, _G.loadfile, _G.load, _G.loadstring = loadFromGame, loadFromDisk, loadText, loadText
  function _G.dofile(path) return assert(loadFromDisk(path))() end
end

--- Finds a top-level local by its name alone: main.lua's hides a global, and a global hides any other file's.
---@return function? getter
function code.localNamed(name)
  local main = code.locals["main.lua"]
  if main and main[name] then return main[name] end
  if rawget(_G, name) ~= nil then return nil end
  for _, file in ipairs(code.files) do
    if code.locals[file][name] then return code.locals[file][name] end
  end
end

return code
