pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a cheat code, which shows no
-- progress, unlocks a missing hat
code={2,2,3,3,0,1,0,1,4,5}
entered,idle=0,0
hats={{ink=8}}
hat=1
stars={}
for i=1,30 do
 add(stars,{x=rnd(128),y=rnd(128),speed=0.3+rnd(2)})
end

function _update()
 idle+=1
 if btnp()!=0 then
  entered=btnp()==1<<code[entered+1] and entered+1 or 0
  idle=0
 end
 if (idle>30) entered=0
 hat+=entered\#code
 for star in all(stars) do
  star.y=(star.y+star.speed)%128
 end
end

function _draw()
 cls()
 for star in all(stars) do
  pset(star.x,star.y,6)
 end
 circfill(64,64,8,hats[hat].ink)
end
