-- The other tables of a period. Their keys are not in KEYS, but carry the board's hash tag and so are in its slot.
-- A table counts only while its scope is in the period's index. A reset discards that index whole, so keys that
-- sweep.lua has not reached yet are unlinked here before they are used again.
local entries = require('entries')
local call = redis.call
local scopes = {}

-- Returns the key of that kind of the table with that id.
function scopes.keyOf(base, id, kind) return base .. id .. ':' .. kind end

function scopes.unlink(base, id)
  call('UNLINK', scopes.keyOf(base, id, 'order'), scopes.keyOf(base, id, 'groups'), scopes.keyOf(base, id, 'keys'))
end

function scopes.open(board, whole, scope)
  local base, id = board.names.base, whole.id .. '/' .. scope
  local t = board.scoped[id]
  if t then return t end
  t = {
    id = id, scope = scope, index = scopes.keyOf(base, whole.id, 'scopes'), style = whole.style, zero = whole.zero, total = 0,
    order = scopes.keyOf(base, id, 'order'), groups = whole.style == 'DENSE' and scopes.keyOf(base, id, 'groups'),
  }
  if call('ZSCORE', t.index, scope) then t.total = call('ZCARD', t.order) else scopes.unlink(base, id) end
  board.scoped[id] = t
  return t
end

-- Moves a row as entries.move does, and returns its positions before and after.
function scopes.move(board, t, player, before, after, note, isRelisting)
  if t.total == 0 then call('ZADD', t.index, '0', t.scope) end
  local _, from, to = entries.move(board, t, player, before, after, note, isRelisting)
  if t.total == 0 then call('ZREM', t.index, t.scope) end
  return from, to
end

return scopes
