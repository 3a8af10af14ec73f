-- The library functions that call back into Lua. Their frames are left out of stack traces.
local rawget, tostr = rawget, tostr

local function nothing() end

-- The machine advances next_item in place when it can: keep nextItem in iterate.go the same.
function helper.all(c)
 if (c == nil or #c == 0) return nothing
 local i, last = 1
 local next_item = function()
  -- When the last item is no longer at i, it was deleted, and the next one has moved there.
  if (c[i] == last) i += 1
  while (c[i] == nil and i <= #c) i += 1
  last = c[i]
  return last
 end
 return next_item
end

function helper.each(iterator, _f)
 for item in iterator do _f(item) end
end

function helper.foreach(c, f)
 return helper.each(helper.all(c), f)
end

helper.nothing = nothing

function helper.with_length(f, list, ...)
 return f(#list, list, ...)
end

function helper.del_equal(length, list, value)
 for i = 1, length do
  if (rawget(list, i) == value) return helper.deli(length, list, i)
 end
end

function helper.count_equal(length, list, value)
 local count = 0
 for i = 1, length do
  if (rawget(list, i) == value) count += 1
 end
 return count
end

-- No variable is named in its error.
function helper.index(key, ...)
 return (...)[key]
end

function helper.first_result(f, value)
 return (f(value))
end

-- Calls f with its first argument replaced by what its __tostring gives.
function helper.with_text(f, handler, value, ...)
 return f(tostr((handler(value))), ...)
end
