-- a sieve, a sum through pairs, and an insertion sort
local function round()
 local composite, primes, count = {}, {}, 0
 for i = 1, 1000 do composite[i] = false end
 for i = 2, 1000 do
  if not composite[i] then
   primes[#primes + 1] = 1000 - i
   for j = 2 * i, 1000, i do composite[j] = true end
  end
 end
 for _, v in pairs(composite) do if not v then count = count + 1 end end
 for i = 2, #primes do
  local v, j = primes[i], i - 1
  while j > 0 and primes[j] > v do primes[j + 1], j = primes[j], j - 1 end
  primes[j + 1] = v
 end
 assert(count == 169 and primes[1] == 3)
end
for _ = 1, 100 do round() end
