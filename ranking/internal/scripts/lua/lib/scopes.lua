-- Opens, for a projection, the table that has a scope and the period and style of table t.
-- Its keys are not in KEYS, but carry the board's hash tag and so are in the same slot.
local entries, int, tableKinds = require('entries'), require('int'), require('tableKinds')

return function(board, t, scope)
  local id = int(t.period) .. '/' .. scope
  if board.tables[id] then return board.tables[id] end
  local scoped = { id = id, period = t.period, style = t.style, zero = t.zero }
  for _, kind in ipairs(tableKinds) do scoped[kind] = board.names.base .. id .. ':' .. kind end
  return entries.open(board, scoped)
end
