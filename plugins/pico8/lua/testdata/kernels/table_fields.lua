-- entities that move and bounce
local entities = {}
for i = 1, 200 do entities[i] = {x = i, y = 2 * i, dx = 1, dy = -1, life = 0} end
local function update(list)
 for i = 1, #list do
  local e = list[i]
  e.x, e.y = e.x + e.dx, e.y + e.dy
  if e.x > 400 or e.x < 0 then e.dx = -e.dx end
  if e.y > 400 or e.y < 0 then e.dy = -e.dy end
  e.life = e.life + 1
 end
end
for _ = 1, 3000 do update(entities) end
assert(entities[1].life == 3000)
