-- Where a player's runs start to act on a table: the id of the first, then the key and metadata of the entry that it met.
-- A fresh start only drops that. Earlier runs then act no more, and the next one records the entry as it stands.
local encoding, int, scopes, tables = require('encoding'), require('int'), require('scopes'), require('tables')
local call, sub = redis.call, string.sub
local ID_DIGITS = require('runs').ID_DIGITS
local starts = {}

function starts.record(board, t, player, id, key)
  local hash = scopes.keyOf(board.names.base, t.id, 'starts')
  if call('HEXISTS', hash, player) == 1 then return end
  call('HSET', hash, player, key and id .. key .. (tables.metadataOf(t, { player })[1] or '') or id)
  if t.total == 0 then call('ZADD', board.names.index, int(t.period), t.id) end
end

-- Returns the first run's id and the rest, or nothing if no run acts on that period.
function starts.of(base, period, player)
  local start = call('HGET', scopes.keyOf(base, period, 'starts'), player)
  if start then return sub(start, 1, ID_DIGITS), sub(start, ID_DIGITS + 1) end
end

-- Returns the key, or false, and the metadata in that rest.
function starts.entryIn(t, rest)
  local key = encoding.keyIn(t, { rest }, 1)
  return key ~= '' and key, sub(rest, #key + 1)
end

function starts.drop(board, t, player)
  if board.target.layout then call('HDEL', scopes.keyOf(board.names.base, t.id, 'starts'), player) end
end

return starts
