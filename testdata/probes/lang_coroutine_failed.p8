pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the refusal to resume depends on how the coroutine died
for body in all{
 function() end,
 function() yield() end,
 function() local x=nil+1 end,
 function() yield() assert(false) end,
} do
 local c=cocreate(body)
 coresume(c) coresume(c)
 printh(costatus(c).." "..select(2,coresume(c)))
end
