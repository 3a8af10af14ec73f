pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- pit
-- cross it with three lives.
-- it has one bug, which the
-- debugging guide hunts down.

ground=96
pit={left=56,right=76}
start={x=16,y=ground}

function _init()
 lives=3
 spawn()
end

function spawn()
 hero={pos=start,dy=0}
end

function _update()
 if (lives==0) return
 walk(hero.pos)
 fall(hero.pos)
 if (hero.pos.y>136) die()
end

function walk(pos)
 if (pos.y>ground) return
 if (btn(⬅️)) pos.x-=2
 if (btn(➡️)) pos.x+=2
end

function fall(pos)
 local over_pit=pos.x>pit.left and pos.x<pit.right
 if pos.y>=ground and not over_pit then
  pos.y=ground
  hero.dy=btnp(❎) and -4 or 0
 else
  hero.dy+=0.5
 end
 pos.y+=hero.dy
end

function die()
 lives-=1
 printh("fell, "..lives.." left")
 spawn()
end

function _draw()
 cls(12)
 rectfill(0,ground,127,127,4)
 rectfill(0,ground,127,ground+2,11)
 rectfill(pit.left,ground,pit.right,127,1)
 circfill(hero.pos.x,hero.pos.y-4,3,10)
 for i=1,lives do
  print("♥",i*8-4,4,8)
 end
 if lives==0 then
  print("game over",46,48,7)
 end
end
