-- What reading and writing a table share.
local encoding = require('encoding')
local call = redis.call
local tables = {}

-- Takes a table's id, period, style, zero and keys, and adds what it holds.
function tables.open(t)
  t.total, t.hasMetadata = call('ZCARD', t.order), call('EXISTS', t.metadata) == 1
  return t
end

-- Opens a table to read. One that has a scope is empty unless its period's index has that; see scopes.lua.
function tables.openToRead(t, scope)
  if scope and not call('ZSCORE', scope.index, scope.name) then t.order, t.groups = scope.nothing, scope.nothing end
  return tables.open(t)
end

-- Returns the rank in the table's style of the entry at position, and the rank that its topPercent uses.
function tables.ranksAt(t, position, key)
  if t.style == 'UNIQUE' then return position, position end
  local columns = encoding.columnsOf(key)
  local shared = encoding.countBetter(t, columns) + 1
  if t.style == 'SHARED' then return shared, shared end
  return call('ZRANK', t.groups, columns) + 1, shared
end

function tables.metadataOf(t, players)
  return t.hasMetadata and #players > 0 and call('HMGET', t.metadata, unpack(players)) or {}
end

return tables
