pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- makes and drops every kind of value in each frame, and uses most of the api
cartdata"churn"
spark={}
spark.__index=spark
function spark:draw() circfill(self.x,self.y,self.age/4,self.age) end
sparks,scenes,n={},{},0

function scene(...)
 for word in all(split(...)) do
  print("\^o1ff"..word..":"..n,rnd(99),rnd(99))
  yield()
 end
end

function _update()
 n+=1
 add(sparks,setmetatable({x=rnd(128),y=64+sin(t())*30,age=0,done=function(s) return s.age>20 end},spark))
 for s in all(sparks) do
  s.age+=1
  if (s:done()) del(sparks,s)
 end
 if (n%5==0) add(scenes,cocreate(scene))
 if (btnp(4)) sfx(1) music(0) dset(0,n)
 cpu,memory=stat(1),stat(0)
end

function _draw()
 cls() camera(n%8) map() camera()
 pal{2,3,4} spr(1,n%128,9) sspr(0,0,16,16,20,20,40,40) pal()
 fillp(▒) ovalfill(9,9,40,20) fillp() tline(0,99,127,120,0,0) line(0,0,n%128,127)
 foreach(sparks,spark.draw)
 for i,c in ipairs(scenes) do
  if (not coresume(c,"one,two,3")) deli(scenes,i)
 end
 for key,value in pairs{a=1,b=sub(tostr(n,1),3,6),c=chr(ord("abc",1,3))} do ?key..value
 end
 memcpy(0x8000,0x6000,0x2000) poke(0x4300,unpack(pack(peek(0x6000,9))))
end
