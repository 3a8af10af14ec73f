-- making closures, and calling ones that write what they captured
local function counter(step)
 local n = 0
 return function() n = n + step return n end
end
for _ = 1, 150 do
 for _ = 1, 1000 do
  local count = counter(2)
  count() count() count()
  if count() ~= 8 then assert(false) end
 end
end
