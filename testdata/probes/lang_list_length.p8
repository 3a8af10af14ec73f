pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
-- the list functions refuse a __len that gives no number
lengths={nil,2,"1","ab",true,{}}
for f in all{add,del,deli,count,unpack} do
 for i=1,6 do
  local list=setmetatable({7,8},{__len=function() return lengths[i] end})
  local ok,result=coresume(cocreate(function() return f(list,1) end))
  printh(ok and tostr(result) or sub(result,-29))
 end
end
