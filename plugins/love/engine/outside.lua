-- The network and other programs. Each call is made once, when its frame is first played, and Playhead
-- keeps what came of it. Every later run gets that, so going over the past sends nothing again.
local link, order, world = use "link", use "order", use "world"

local outside = {}

--- Each socket, peer or pipe that the game holds is a stand-in, which has its number. The real one exists
--- only in the run that made it.
local numbers, standIns, reals = {}, {}, {}
--- How often each call has been made.
local counts = {}
--- Whether a real call is under way, inside which everything is real.
local isInside = false

--- Writes values as Lua.
local function spell(value, nameOf)
  local kind = type(value)
  if kind == "string" then return string.format("%q", value) end
  if kind == "number" then return string.format("%.17g", value) end
  if numbers[value] or kind == "userdata" then return "handle(" .. (numbers[value] or nameOf(value)) .. ")" end
  if kind ~= "table" then return kind == "boolean" and tostring(value) or "nil" end
  local parts = {}
  for _, key in ipairs(order.sortedKeys(value)) do
    if type(key) ~= "userdata" then parts[#parts + 1] = "[" .. spell(key, nameOf) .. "]=" .. spell(value[key], nameOf) end
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function realOf(value)
  if type(value) ~= "table" then return value end
  if numbers[value] then return reals[numbers[value]] end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = realOf(item)
  end
  return copy
end

local function numberOf(real)
  for number, known in pairs(reals) do
    if known == real then return number end
  end
  local number = math.max(#standIns, table.maxn(reals)) + 1
  reals[number] = real
  return number
end

local function pack(...) return { n = select("#", ...), ... } end

local handle

--- Makes a call, or recalls it. Without either, it gives what offline has.
local function once(name, act, offline, ...)
  if isInside then return act(...) end
  if world.isAsking then error("an expression cannot reach outside the game", 0) end
  local arguments = pack(...)
  local call = name .. spell(arguments, world.constant(0))
  counts[call] = (counts[call] or 0) + 1
  local key = counts[call] .. " " .. string.gsub(call, "[\128-\255]", function(byte) return "\\" .. string.byte(byte) end)
  link.send { tell = "recall", key = key }
  local reply, text = link.receive()
  if not reply.found then
    local results = offline
    if world.isFirst then
      isInside = true
      results = pack(pcall(act, unpack(realOf(arguments), 1, arguments.n)))
      isInside = false
    end
    text = spell(results, numberOf)
    if world.isFirst then link.send({ tell = "keep", key = key }, text) end
  end
  local results = setfenv(assert(loadstring("return " .. text)), { handle = handle, inf = math.huge })()
  if not results[1] then error(results[2], 0) end
  return unpack(results, 2, results.n)
end

local CLOSED, OFFLINE = pack(true, nil, "closed"), pack(true, nil, "the network is not reached while the past is played again")

local StandIn = {}

function StandIn.__index(standIn, method)
  local number = numbers[standIn]
  if method == "lines" then return function() return function() return standIn:read("*l") end end end
  return function(...)
    return once(number .. ":" .. tostring(method), function(real, ...)
      if real == nil then return nil, "closed" end
      return real[method](real, ...)
    end, CLOSED, ...)
  end
end

function handle(number)
  for missing = #standIns + 1, number do
    standIns[missing] = setmetatable({}, StandIn)
    numbers[standIns[missing]] = missing
  end
  return standIns[number]
end

local function guard(module, prefix, names)
  for name in string.gmatch(names, "%S+") do
    local act = module[name]
    module[name] = act and function(...) return once(prefix .. name, act, OFFLINE, ...) end
  end
end

--- A request is kept whole, so that a new one works in a run that has had the earlier ones from memory.
local function patchHTTP(http)
  local request, ltn12 = http.request, require "ltn12"
  local function fetch(given, body)
    if type(given) ~= "table" then return request(given, body) end
    local parts = {}
    given.source, given.sink = body and ltn12.source.string(body), ltn12.sink.table(parts)
    local isDone, status, headers, line = request(given)
    return isDone and table.concat(parts), status, headers, line
  end
  function http.request(given, body)
    if isInside or type(given) ~= "table" then return once("http", fetch, OFFLINE, given, body) end
    local parts = {}
    if given.source then ltn12.pump.all(given.source, (ltn12.sink.table(parts))) end
    local text, status, headers, line = once("http", fetch, OFFLINE, given, given.source and table.concat(parts))
    if text and given.sink then ltn12.pump.all(ltn12.source.string(text), given.sink) end
    return text and 1, status, headers, line
  end
end

function outside.install()
  guard(socket, "socket.", "tcp tcp4 tcp6 udp udp4 udp6 connect select")
  guard(socket.dns, "dns.", "toip tohostname getaddrinfo getnameinfo gethostname")
  guard(_G.os, "os.", "execute")
  guard(_G.io, "io.", "popen")
  world.onLoad("socket.http", patchHTTP)
  world.onLoad("enet", function(enet) guard(enet, "enet.", "host_create") end)
end

return outside
