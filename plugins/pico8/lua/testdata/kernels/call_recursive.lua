function fib(n)
 if n < 2 then return n end
 return fib(n - 1) + fib(n - 2)
end
for _ = 1, 12 do assert(fib(23) == 28657) end
