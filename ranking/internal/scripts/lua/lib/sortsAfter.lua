-- Compares two texts by their bytes. Lua's < follows the locale.
return function(a, b)
  for at = 1, math.min(#a, #b) do
    local left, right = string.byte(a, at), string.byte(b, at)
    if left ~= right then return left > right end
  end
  return #a > #b
end
