-- Adds calls of the bridge to a game's source, and keeps every line where it is. They go through the
-- metatable of strings, as in ("").playhead.meet(key), which needs neither a global nor an upvalue.
--
-- It needs no parser: in Lua a statement begins wherever a name follows the end of an expression.
local find, sub, byte, match = string.find, string.sub, string.byte, string.match

---@class Statement
---@field file string
---@field line integer
---@field routine Routine the function that it is in
---@field targets string? what it assigns to, as written

---@class Routine
---@field name string
---@field file string
---@field line integer
---@field first Statement?

local HOOK = '("").playhead.'
-- What the last token was: the end of an expression, a place where a statement may begin, or neither.
local VALUE, OPEN, OPERATOR = 1, 2, 3

local function setOf(words)
  local set = {}
  for word in string.gmatch(words, "%S+") do
    set[word] = true
  end
  return set
end
local beginners, operators = setOf "local return if for while repeat break", setOf "and or not in"

local Pass = {}
Pass.__index = Pass

--- Adds text before a place, and returns which piece of the result that is.
function Pass:insert(at, text)
  local pieces = self.pieces
  pieces[#pieces + 1] = sub(self.text, self.copied, at - 1)
  pieces[#pieces + 1], self.copied = text, at
  return #pieces
end

function Pass:lineOf(at)
  while self.lineEnd < at do
    self.line, self.lineEnd = self.line + 1, find(self.text, "\n", self.lineEnd + 1, true) or math.huge
  end
  return self.line
end

function Pass:push(scope)
  scope.outer, scope.routine = self.scope, scope.routine or self.scope.routine
  self.scope = scope
end

--- Ends the statement that the innermost block is in.
function Pass:finish()
  local block, calls = self.scope, ""
  for _, name in ipairs(block.locals or {}) do
    calls = string.format('%s%sdeclare(%q,"%s",function()return %s end);', calls, HOOK, self.file, name, name)
  end
  if block.simple and self.statements then calls = calls .. HOOK .. "after(" .. block.simple .. ")" end
  if calls ~= "" then self:insert(self.lastEnd + 1, " do" .. calls .. "end ") end
  block.simple, block.locals, block.began, block.targets = nil, nil, nil, nil
end

function Pass:begin(at, isSimple)
  self:finish()
  local block, statements = self.scope, self.statements
  block.began = at
  if not statements then return end
  local statement = { file = self.file, line = self:lineOf(at), routine = block.routine }
  statements[#statements + 1], block.routine.first = statement, block.routine.first or statement
  block.simple = isSimple and #statements or nil
  self:insert(at, "do" .. HOOK .. "before(" .. #statements .. ")end ")
end

function Pass:closeBlock()
  self:finish()
  local block = self.scope
  self.scope = block.outer
  return block.isExpression and VALUE or OPEN
end

function Pass:openFunction(at, stop, isExpression)
  local name = match(self.text, "^%s*([%w_.:]+)", stop + 1) or self.scope.targets or "function"
  local routine = self.statements and { name = name, file = self.file, line = self:lineOf(at) }
  self:push { isBlock = true, awaitsParameters = true, isExpression = isExpression, routine = routine }
end

--- Notes the names that a "local" at the top of a file declares.
function Pass:noteLocals(stop)
  local block = self.scope
  if block.outer or not self.file then return end
  local name, after = match(self.text, "^%s+function%s+([%w_]+)()", stop + 1)
  if not name then name, after = match(self.text, "^%s+([%a_][%w_]*)()", stop + 1) end
  block.locals = {}
  while name do
    block.locals[#block.locals + 1] = name
    name, after = match(self.text, "^%s*,%s*([%a_][%w_]*)()", after)
  end
end

--- Takes a name or a keyword, and returns what kind of token that was.
function Pass:word(word, at, stop)
  local scope, last = self.scope, self.last
  local mayBegin = scope.isBlock and last ~= OPERATOR
  if beginners[word] then
    self:begin(at, word == "local" and not scope.outer)
    if word == "local" then self:noteLocals(stop) end
    if word == "repeat" then self:push { isBlock = true } end
    scope.awaitsDo = word == "for" or word == "while"
    return (word == "break" or word == "repeat") and OPEN or OPERATOR
  elseif word == "function" then
    if mayBegin then self:begin(at, true) end
    self:openFunction(at, stop, not find(self.text, "^%s*[%a_]", stop + 1))
    return OPERATOR
  elseif word == "do" or word == "then" or word == "else" then
    if word == "else" then self:closeBlock() elseif word == "do" and not scope.awaitsDo then self:finish() end
    scope.awaitsDo = false
    self:push { isBlock = true }
    return OPEN
  elseif word == "end" then
    return self:closeBlock()
  elseif word == "elseif" or word == "until" then
    self:closeBlock()
    return OPERATOR
  elseif operators[word] then
    return OPERATOR
  end
  local isGoto = mayBegin and word == "goto" and find(self.text, "^%s+[%a_]", stop + 1)
  if mayBegin then self:begin(at, not isGoto) end
  return isGoto and OPERATOR or VALUE
end

--- Has the key of an index that is assigned to pass through the bridge, unless it is a literal.
function Pass:closeIndex(scope, at)
  local text = self.text
  local isAssigned = find(text, "^%s*=[^=]", at + 1) or scope.outer.isBlock and not scope.outer.targets and find(text, "^%s*,", at + 1)
  local key = isAssigned and sub(text, scope.at + 1, at - 1)
  if key and not (find(key, "^[%d%s]*$") or find(key, '^"[^"]*"$') or find(key, "^'[^']*'$") or find(key, "^#[%w_.]+%s*%+%s*1$")) then
    self.pieces[scope.piece] = HOOK .. "meet("
    self:insert(self.lastEnd + 1, ")")
  end
end

--- Takes punctuation, and returns what kind of token that was and where it stops.
function Pass:mark(mark, at)
  local scope, text = self.scope, self.text
  if mark == "(" then
    if scope.isBlock and self.last == OPEN then self:begin(at, true) end
    self:push { isParameters = scope.awaitsParameters }
    scope.awaitsParameters = false
  elseif mark == "{" then
    self:push {}
    return OPERATOR, select(2, find(text, "^[%d%s,]*", at + 1)) -- a map's tiles may take megabytes
  elseif mark == "[" then
    self:push { at = at, piece = self:insert(at + 1, "") }
  elseif mark == ")" or mark == "}" or mark == "]" then
    if mark == "]" then self:closeIndex(scope, at) end
    self.scope = scope.outer
    return scope.isParameters and OPEN or VALUE, at
  elseif mark == ";" and scope.isBlock then
    self:finish()
    return OPEN, at
  elseif mark == ":" and byte(text, at + 1) == 58 then
    self:finish()
    return OPEN, select(2, find(text, "::", at + 2, true))
  elseif mark == "." then
    local stop = select(2, find(text, "^%.+", at))
    return stop == at + 2 and VALUE or OPERATOR, stop
  elseif byte(text, at + 1) == 61 and find(mark, "[=~<>]") then
    return OPERATOR, at + 1
  elseif mark == "=" and scope.began and not scope.targets then
    scope.targets = match(string.gsub(sub(text, scope.began, at - 1), "^local%s+", ""), "^(.-)%s*$")
    if scope.simple then self.statements[scope.simple].targets = scope.targets end
  end
  return OPERATOR, at
end

local function endOfLong(text, at)
  local level = match(text, "^%[(=*)%[", at)
  return level and select(2, find(text, "]" .. level .. "]", at, true))
end

local function endOfString(text, at)
  local pattern = byte(text, at) == 34 and '["\\]' or "['\\]"
  at = find(text, pattern, at + 1)
  while byte(text, at) == 92 do
    at = find(text, pattern, at + 2)
  end
  return at
end

function Pass:token(at)
  local text = self.text
  local first, stop = byte(text, at), select(2, find(text, "^[%w_\128-\255]+", at))
  if stop and (first < 48 or first > 57) then return self:word(sub(text, at, stop), at, stop), stop end
  if stop then return VALUE, select(2, find(text, "^[%w.]+", at)) end
  if first == 34 or first == 39 then return VALUE, endOfString(text, at) end
  stop = first == 91 and endOfLong(text, at)
  if stop then return VALUE, stop end
  return self:mark(sub(text, at, at), at)
end

--- Returns source that compiles, with the calls added.
---@param text string
---@param file string? its name, to have its top-level locals declared
---@param statements Statement[]? to have each statement added to these, and announced by its number
---@return string
return function(text, file, statements)
  local pass = setmetatable({
    text = text, file = file, statements = statements, pieces = {}, copied = 1, line = 0, lineEnd = 0, last = OPEN, lastEnd = 0,
    scope = { isBlock = true, routine = { name = "(top level)", file = file, line = 1 } },
  }, Pass)
  local at = find(text, "%S", match(text, "^\239\187\191()") or match(text, "^#[^\n]*()") or 1)
  while at do
    local stop
    if byte(text, at) == 45 and byte(text, at + 1) == 45 then
      stop = endOfLong(text, at + 2) or find(text, "[\r\n]", at) or #text
    else
      pass.last, stop = pass:token(at)
      pass.lastEnd = stop
    end
    at = find(text, "%S", stop + 1)
  end
  pass:finish()
  pass:insert(#text + 1, "")
  return table.concat(pass.pieces)
end
