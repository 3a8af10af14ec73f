pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- sfx takes its sound from the music, until the music has none left
for n=0,7 do
 for note=0,31 do poke2(0x3200+n*68+note*2,0x0e18) end
 poke(0x3241+n*68,40)
end
poke(0x3100,0,64,64,64, 1,2,64,64, 3,3,64,64, 0,1,2,3)
function show(...)
 local line=""
 for n in all{16,17,18,19,24,25,57} do line..=tostr(stat(n)).." " end
 printh(line..tostr((...)))
end
for case in all{
 function() music(0) show(sfx(0)) end,
 function() music(0) show(sfx(0,0)) end,
 function() music(0) show(sfx(0,3)) end,
 function() music(0) show(sfx(0,-2)) end,
 function() music(0) show(sfx(5,0)) end,
 function() music(0,0,15) show(sfx(0)) show(sfx(5)) end,
 function() music(1) show(sfx(1,3)) show(sfx(2)) show(sfx(5)) end,
 function() music(1,0,3) show(sfx(2,3)) show(sfx(1,2)) show(sfx(5)) end,
 function() music(2) show(sfx(3)) show(sfx(5)) end,
 function() music(3,0,15) for n=3,0,-1 do show(sfx(n)) end show(sfx(5)) end,
} do
 music(-1) sfx(-1) case()
end
