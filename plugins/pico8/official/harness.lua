-- This goes before the cart, on one line, so it cannot use the shorthands that end with their line.
-- Its other half is wire.go. MARK becomes a secret, which the cart's own lines cannot know.
local __serve
do
 -- The cart may put anything under these names.
 local r,serial,printh,unpack,peek4,poke4,next,type,tostr,chr,stat,left={{}},serial,printh,unpack,peek4,poke4,next,type,tostr,chr,stat

 -- Reads n numbers, and leaves memory as it was.
 local function take(n)
  local kept={peek4(0x4300,n)}
  serial(0x804,0x4300,n*4)
  return {peek4(0x4300,n)},poke4(0x4300,unpack(kept))
 end

 -- Prints a table's keys and values. All but numbers are told by their place in r[1].
 local function show(t)
  local seen=r[1]
  for k,v in next,t do
   for i=1,2 do
    local kind=type(k)
    if kind~="number" then
     seen[k]=seen[k] or #seen+1
     seen[seen[k]],k=k,seen[k]
    end
    printh("MARK"..kind..tostr(k,1))
    k=v
   end
  end
  printh"MARK"
 end

 -- Shows its arguments, then makes calls on request. The results of each go to a register, and
 -- those for register 0 are returned. First it shows stat(1) now and when it last returned: between
 -- those the CPU was the cart's own.
 function __serve(...)
  show{stat(1),left,...}
  repeat
   local to,count,size=unpack((take(3)))
   local a=take(size)
   r[0]=a
   for i=1,count do
    a[i]=r[a[i]\1][a[i]<<16]
   end
   r[to]={a[1](unpack(a,2,count))}
  until to==0
  left=stat(1)
  return unpack(r[0])
 end

 function time() return r[2][1] end

 __serve(0,r,_ENV,rawget,chr,time,show,
  -- Makes a hook: a function that the driver serves.
  function(id) return function(...) return __serve(id,...) end end,
  -- Makes a function that finds its answer in a table.
  function(t) return function(...) return t[chr(...)] end end)
end
