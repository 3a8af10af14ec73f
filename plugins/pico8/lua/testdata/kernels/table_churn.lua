-- short-lived vectors
local function sum(a, b) return {x = a.x + b.x, y = a.y + b.y} end
for _ = 1, 200 do
 local at = {x = 0, y = 0}
 for _ = 1, 1000 do at = sum(at, {x = 1, y = 2}) end
 assert(at.y == 2000)
end
