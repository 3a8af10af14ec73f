#!/usr/bin/env love
-- luacheck: ignore
-- Lua that a careless rewriter would break. It prints what it computes.
local t, key = {}, {} ; local goto_, text = 1e+1, [==[ ]] end t[1] = --[[ ]==]
t[key], t[ [[x]] ] = 1, 2 --[[ local
hidden = ]] t["]"] = '\'' .. "\\"
local function pair(...) return ..., select("#", ...) end
t[pair(3, 4)] = 0x1p4 t[#t + 1] = .5 .. "" t.f = function() end
(print)(t[key], t.x, t["]"], t[3], t[1], goto_, text)
for i = 1, 3 do if i == 2 then goto continue end local j = i print(j) ::continue:: end
repeat local done = true until done print "after"
while (function() for _ = 1, 2 do end return false end)() do end
local list = { [key] = 1; [2] = 2, t[3], f = function() local x = 1 return x end }
do local inner = list.f() if inner == 0 then return elseif inner == 1 then print(list[1]) else print() end end
local object = { n = 0 } function object:add(n) self.n = self.n + n return self end
object:add(1)
  :add(2).n = object.n * 2
print(object.n, 3 ~= 4, t[key] == 1, 1 .. 2, -2 ^ 2, 5 % 3, #"--")
print(setfenv(loadstring("local t = {} t[t] = 7 return t[t]"), {})(), debug.getinfo(1, "l").currentline)
local sandboxed = setfenv(function() local u = {} u[u] = 8 return u[u] end, {})
print(sandboxed())
love.event.quit()
