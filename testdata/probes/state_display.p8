pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- screen modes, and palettes that change from row to row.
-- one case a frame, over noise. each logs its results and a sum of the draw state.
function r(...)
 for v in all{...} do results..=" "..tostr(v) end
end
cases={
function() pal(6,123,1) poke(0x5f2c,6) end,
function() memcpy(0x5f60,626,32) poke(0x5f5f,74) memcpy(0x5f60,676,32) poke(0x5f5f,16) end,
function() poke(0x5f2c,131) pal(5,169,1) end,
function() poke(0x5f2c,131) pal(15,104,1) end,
function() poke(0x5f2c,2) end,
function() memcpy(0x5f60,573,32) poke(0x5f5f,16) end,
function() memcpy(0x5f60,217,32) poke(0x5f5f,16) memcpy(0x5f60,472,32) poke(0x5f5f,50) pal(3,179,1) end,
function() poke(0x5f2c,206) memcpy(0x5f60,968,32) poke(0x5f5f,112) pal(12,70,1) end,
function() poke(0x5f2c,1) pal(1,183,1) end,
function() poke(0x5f2c,131) memcpy(0x5f60,704,32) poke(0x5f5f,28) end,
function() memcpy(0x5f60,670,32) poke(0x5f5f,51) memcpy(0x5f60,94,32) poke(0x5f5f,48) end,
function() memcpy(0x5f60,0,32) poke(0x5f5f,16) poke(0x5f2c,5) end,
function() memcpy(0x5f60,946,32) poke(0x5f5f,62) end,
function() poke(0x5f2c,5) pal(6,44,1) end,
function() poke(0x5f2c,1) end,
function() poke(0x5f2c,133) end,
function() memcpy(0x5f60,615,32) poke(0x5f5f,250) pal(3,241,1) memcpy(0x5f60,424,32) poke(0x5f5f,57) end,
function() poke(0x5f2c,133) pal(2,18,1) end,
function() memcpy(0x5f60,144,32) poke(0x5f5f,46) end,
function() memcpy(0x5f60,208,32) poke(0x5f5f,16) end,
function() memcpy(0x5f60,393,32) poke(0x5f5f,57) end,
function() memcpy(0x5f60,837,32) poke(0x5f5f,99) pal(8,145,1) poke(0x5f2c,7) end,
function() pal(11,244,1) end,
function() memcpy(0x5f60,537,32) poke(0x5f5f,60) pal(9,40,1) pal(3,74,1) end,
function() pal(1,108,1) end,
function() memcpy(0x5f60,574,32) poke(0x5f5f,11) memcpy(0x5f60,122,32) poke(0x5f5f,16) memcpy(0x5f60,992,32) poke(0x5f5f,30) end,
function() memcpy(0x5f60,638,32) poke(0x5f5f,44) pal(2,184,1) pal(0,24,1) end,
function() memcpy(0x5f60,863,32) poke(0x5f5f,52) memcpy(0x5f60,870,32) poke(0x5f5f,16) end,
function() poke(0x5f2c,192) end,
function() poke(0x5f2c,133) end,
function() memcpy(0x5f60,928,32) poke(0x5f5f,16) poke(0x5f2c,131) end,
function() poke(0x5f2c,135) pal(6,165,1) pal(15,117,1) end,
function() pal(13,197,1) end,
function() memcpy(0x5f60,892,32) poke(0x5f5f,205) poke(0x5f2c,108) memcpy(0x5f60,671,32) poke(0x5f5f,57) end,
function() pal(6,180,1) memcpy(0x5f60,218,32) poke(0x5f5f,16) poke(0x5f2c,134) end,
function() pal(14,149,1) end,
function() pal(7,48,1) pal(2,142,1) end,
function() poke(0x5f2c,6) memcpy(0x5f60,429,32) poke(0x5f5f,216) end,
function() poke(0x5f2c,225) memcpy(0x5f60,364,32) poke(0x5f5f,63) end,
function() pal(12,219,1) end,
function() pal(0,156,1) pal(14,226,1) memcpy(0x5f60,581,32) poke(0x5f5f,48) end,
function() pal(8,56,1) pal(11,74,1) end,
function() pal(4,84,1) end,
function() pal(9,175,1) end,
function() poke(0x5f2c,131) poke(0x5f2c,7) end,
function() memcpy(0x5f60,24,32) poke(0x5f5f,51) memcpy(0x5f60,442,32) poke(0x5f5f,102) end,
function() memcpy(0x5f60,36,32) poke(0x5f5f,54) pal(0,46,1) poke(0x5f2c,135) end,
function() pal(14,142,1) pal(2,99,1) end,
function() pal(7,16,1) memcpy(0x5f60,679,32) poke(0x5f5f,91) poke(0x5f2c,7) end,
function() poke(0x5f2c,131) poke(0x5f2c,134) end,
function() memcpy(0x5f60,674,32) poke(0x5f5f,16) memcpy(0x5f60,491,32) poke(0x5f5f,196) end,
function() memcpy(0x5f60,473,32) poke(0x5f5f,16) poke(0x5f2c,5) end,
function() memcpy(0x5f60,978,32) poke(0x5f5f,58) pal(11,161,1) end,
function() poke(0x5f2c,1) end,
function() poke(0x5f2c,129) poke(0x5f2c,135) memcpy(0x5f60,691,32) poke(0x5f5f,116) end,
function() memcpy(0x5f60,799,32) poke(0x5f5f,55) poke(0x5f2c,134) end,
function() pal(15,92,1) pal(15,209,1) end,
function() poke(0x5f2c,1) end,
function() poke(0x5f2c,7) end,
function() pal(14,46,1) pal(13,49,1) end,
function() memcpy(0x5f60,387,32) poke(0x5f2c,1) poke(0x5f5f,0x20) end,
function() memcpy(0x5f60,387,32) poke(0x5f2c,3) poke(0x5f5f,0x20) end,
function() memcpy(0x5f60,387,32) poke(0x5f2c,65) poke(0x5f5f,0x20) end
}
function noise(from,to)
 for a=from,to,4 do poke4(a,rnd(-1)) end
end
noise(0,0x30fc) noise(0x5600,0x5dfc) noise(0x8000,0xfffc)
n=0
function _draw()
 n+=1 reset() tline(13) cls() memcpy(0x6000,0xa000,0x2000)
 results=""
 cases[n]()
 local sum=0
 for a=0x5f00,0x5f3c,4 do sum=(sum<<>3)+$a end
 printh(n..results.." "..@0x5f26 .." "..@0x5f27 .." "..tostr(sum,1))
end
