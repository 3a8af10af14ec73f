pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- a clip within one whose sides are the wrong way round
for at in all{-5,45,60,70,80,200} do
 for size in all{-30,0,9,40} do
  clip(70,70,-20,-20) clip(at,at,size,size,true)
  printh(at.." "..size..": "..@0x5f20 .." "..@0x5f21 .." "..@0x5f22 .." "..@0x5f23)
 end
end
