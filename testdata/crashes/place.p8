pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- one tile, in the far corner of
-- a maze of nine screens, is of a
-- kind that has no rules
kinds={[0]={ink=0},{ink=5,wall=true}}
size=47

function dig(x,y)
 mset(x,y,0)
 local ways={{2,0},{-2,0},{0,2},{0,-2}}
 while #ways>0 do
  local dx,dy=unpack(del(ways,rnd(ways)))
  local x2,y2=x+dx,y+dy
  if x2==mid(1,x2,size-2) and y2==mid(1,y2,size-2) then
   if mget(x2,y2)==1 then
    mset(x+dx/2,y+dy/2,0)
    dig(x2,y2)
   elseif rnd()<0.1 then
    mset(x+dx/2,y+dy/2,0)
   end
  end
 end
end

srand(3)
for i=0,size*size-1 do
 mset(i%size,i\size,1)
end
dig(1,1)
mset(size-2,size-2,2)
hero={x=12,y=12}

function walk(dx,dy)
 if not kinds[mget((hero.x+dx)\8,(hero.y+dy)\8)].wall then
  hero.x+=dx
  hero.y+=dy
 end
end

function _update()
 walk(2*(tonum(btn(1))-tonum(btn(0))),0)
 walk(0,2*(tonum(btn(3))-tonum(btn(2))))
end

function _draw()
 cls()
 camera(hero.x\128*128,hero.y\128*128)
 map()
 circfill(hero.x,hero.y,2,10)
end
__gfx__
0000000055555555
0000000055555555
0000000055555555
0000000055555555
0000000055555555
0000000055555555
0000000055555555
0000000055555555
