-- Checksums of plain values, for digests.
local checksum = {}

local number = ffi.new("union { double real; int32_t words[2]; }")
local bxor, rol, tobit = bit.bxor, bit.rol, bit.tobit

--- Adds a number, a string or a boolean to a checksum.
function checksum.mix(sum, value)
  local kind = type(value)
  if kind == "number" then
    number.real = value == value and value + 0 or 0.1 -- one zero, and one NaN
    return tobit(bxor(rol(sum, 5), number.words[0]) * 31 + number.words[1])
  elseif kind == "string" then
    for i = 1, #value do
      sum = tobit(sum * 31 + string.byte(value, i))
    end
  end
  return value == true and tobit(sum * 31 + 1) or sum
end

function checksum.mixAll(sum, list, from, to)
  for i = from, to do
    sum = checksum.mix(sum, list[i])
  end
  return sum
end

return checksum
