-- Prints a whole number. Redis's Lua prints only 14 digits unless told otherwise.
local format = string.format
return function(n) return format('%d', n) end
