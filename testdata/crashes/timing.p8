pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a shot that is charged for two
-- seconds, and let go on the very
-- frame of the change of waves,
-- aims at a wave that is gone
clock,charge,shots=0,0,0
wave={x=0}

function _update()
 clock+=1
 if (clock%450==0) wave=nil
 if btn(4) then
  charge+=1
 else
  if (charge>=60) shots+=sgn(wave.x)
  charge=0
 end
 wave=wave or {x=0}
 wave.x=(wave.x+0.25)%128
end

function _draw()
 cls(1)
 rectfill(0,120,min(charge,60),124,9)
 circ(wave.x,30,6,8)
 print(shots,2,2,7)
end
