-- Opens, for a projection, the table that has a scope and the period and style of table t.
-- Its keys are not in KEYS, but carry the board's hash tag and so are in the same slot.
local entries, int, tableKinds = require('entries'), require('int'), require('tableKinds')

return function(board, t, scope)
  local id = int(t.period) .. '/' .. scope
  board.scopedTables = board.scopedTables or {}
  if not board.scopedTables[id] then
    local scoped = { id = id, period = t.period, style = t.style, zero = t.zero }
    for _, kind in ipairs(tableKinds) do scoped[kind] = board.names.base .. id .. ':' .. kind end
    board.scopedTables[id] = entries.open(scoped)
  end
  return board.scopedTables[id]
end
