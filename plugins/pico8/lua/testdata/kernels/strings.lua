-- reversing text a character at a time, and counting words built from it
local text = "the quick brown fox jumps over the lazy dog"
for _ = 1, 5000 do
 local reversed, seen = "", {}
 for i = 1, #text do
  local c = sub(text, i, i)
  reversed = c .. reversed
  if c ~= " " then seen[c] = (seen[c] or 0) + 1 end
 end
 assert(#reversed == #text and seen.o == 4)
end
