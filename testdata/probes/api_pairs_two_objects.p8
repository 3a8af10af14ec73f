pico-8 cartridge // http://www.pico-8.com
version 43
__lua__
function p(...) local s="" for i=1,select("#",...) do s..=(i>1 and " " or "")..tostr((select(i,...))) end printh(s) end
-- the order of two object keys does not depend on their addresses.
for n=1,12 do
 local set,line={},""
 for i=1,n%3 do local spacer={} end
 set[{}]=1 set[n%2==0 and {} or function() return n end]=2
 for k,v in pairs(set) do line..=v end
 local copy={}
 for k,v in pairs(set) do copy[k]=v end
 for k,v in pairs(copy) do line..=v end
 local flags={} flags[n%2==0]=3 flags[n%2~=0]=4
 for k,v in pairs(flags) do line..=v end
 p(line)
end
