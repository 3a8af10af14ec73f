-- methods found through a class and its parent
local shape = {}
shape.__index = shape
function shape:grow(by) self.size = self.size + by end
local square = setmetatable({}, shape)
square.__index = square
function square:edge() return self.size * 4 end
for _ = 1, 500 do
 local s, last = setmetatable({size = 0}, square), 0
 for _ = 1, 1000 do
  s:grow(1)
  last = s:edge()
 end
 assert(last == 4000)
end
