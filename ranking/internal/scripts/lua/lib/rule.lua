-- A board's rule for a score. It takes the key of the player's entry, if any; the score's columns and time; and
-- whether that time was given. It returns the entry's new columns, or false if it stays, or nil if a sum
-- overflows; and the earliest time that the entry may have.
local encoding = require('encoding')

return function(aggregation, zero, old, columns, at, atIsGiven)
  if not old then return columns, 0 end
  local held = encoding.columnsOf(old)
  if aggregation == 'BEST' then
    if columns == held then return encoding.isEarlier(old, at, atIsGiven) and columns, 0 end
    return encoding.isBetter(columns, held) and columns, 0
  end
  if aggregation == 'LATEST' then return columns ~= held and not (atIsGiven and at < encoding.timeOf(old)) and columns, 0 end
  return columns ~= zero and encoding.add(held, columns, zero), encoding.timeOf(old)
end
