pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- ends its frames in every awkward place, and draws all that it holds,
-- so that any state that a snapshot missed would show in a picture.
local sparks,seen={},{}
total,hero=0,{x=64,y=64}

local slow=setmetatable({},{
 __index=function(t,k) flip() return rnd(k) end,
 __concat=function(a,b) flip() return "<"..b end,
 __lt=function() flip() return rnd()<.5 end,
})

function script(name)
 local n=0
 while true do
  foreach({1,2,3},function(v)
   n+=v
   if (rnd()<.2) flip()
   yield(name..n)
  end)
  local inner=cocreate(function(a,...) yield(a+select("#",...)) local broken=nil+1 end)
  total+=select(2,coresume(inner,n,1,2))
  coresume(inner)
 end
end

function spark(x,y)
 local age=0
 return {x=x,y=y,tick=function(s) age+=1 s.x+=rnd(4)-2 return age>20 end}
end

function _init()
 actors={cocreate(script),cocreate(script)}
 for i=1,2 do cls(i) flip() end
 sfx(0)
end

function _update()
 hero.x+=tonum(btn(1))-tonum(btn(0))
 hero.y+=tonum(btnp(3))*3-tonum(btnp(2))*3
 for i,c in ipairs(actors) do word=select(2,coresume(c,"a"..i)) end
 add(sparks,spark(hero.x,hero.y))
 for s in all(sparks) do
  seen[s],seen[word]=rnd(16),total
  if (s:tick()) del(sparks,s) seen[s]=nil
 end
 if (btnp(4)) total+=slow[9]
 if (btnp(5)) word="a"..slow.."z" total+=tonum(slow<slow)
 if (btn()==0b110011) run()
 mset(rnd(16),rnd(16),rnd(2))
 poke(0x4300+rnd(8),@0x4300+1)
 printh(word)
end

function _draw()
 cls()
 map()
 local n=0
 for k,v in pairs(seen) do n+=1 pset(n%128,n\128,v) end
 for s in all(sparks) do circfill(s.x,s.y,1,8+rnd(8)) end
 print(word.." "..total.." "..t().." "..($0x4300).." "..stat(50),0,120,7)
 if (rnd()<.05) print("a\^1b",0,110)
end
__gfx__
00000000123456780000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
__sfx__
001000080c0500e050100501105013050150501705018050000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
