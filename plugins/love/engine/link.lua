-- The socket to Playhead.
local json = use "json"

local link = {}

local connection = assert(socket.tcp())
assert(connection:connect("127.0.0.1", tonumber(os.getenv("PLAYHEAD_PORT"))))
connection:setoption("tcp-nodelay", true)
connection:send(os.getenv("PLAYHEAD_SECRET") .. "\n")

local stdout, lists = io.stdout, {}

--- Adds a line to a list of the next result.
---@param list string
---@param line string
function link.note(list, line)
  lists[list] = lists[list] or {}
  if not lists[list][line] then table.insert(lists[list], line) end
  lists[list][line] = true
end

---@param message table
---@param data string? bytes that follow it
function link.send(message, data)
  stdout:flush()
  message.bytes, message.lists, lists = data and #data, lists, {}
  connection:send(json.encode(message) .. "\n")
  if data then connection:send(data) end
end

---@return table message, string? data
function link.receive()
  local line = connection:receive("*l")
  if not line then os.exit(0) end
  local message = json.decode(line)
  return message, message.bytes and (message.bytes == 0 and "" or connection:receive(message.bytes))
end

return link
