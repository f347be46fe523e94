-- The entries of a table that is being written. Only commit.lua may call apply.
-- A move is a letter, eight numbers and the keys; package records reads it.
local boards, encoding, int, tables = require('boards'), require('encoding'), require('int'), require('tables')
local call, format = redis.call, string.format
local advance, record, ranksAt = boards.advance, boards.record, tables.ranksAt
local columnsOf, positionOf, replace = encoding.columnsOf, encoding.positionOf, encoding.replace
local MOVE = '%s%d %d %d %d %d %d %d %d '
local entries = {}

-- The hash of keys is saved once, at the end, so until then keyOf has the last word.
function entries.open(board, t)
  board.tables[t.id], t.keyOf, t.unsaved = t, {}, {}
  return tables.open(t)
end

-- Reads many players' keys in one call, before any of them moves.
function entries.load(t, players)
  local keys, keyOf = encoding.keysOf(t, players), t.keyOf
  for i = 1, #players do keyOf[players[i]] = keys[i] end
end

-- Returns the key of the player's shown entry, or false.
function entries.keyOf(t, player)
  local keyOf = t.keyOf
  if keyOf[player] == nil then entries.load(t, { player }) end
  return keyOf[player]
end

-- Returns the move of an entry that stays as it is.
function entries.unchanged(board, t, player, key)
  local position = positionOf(t, key, player)
  local rank, shared = ranksAt(t, position, key)
  return format(MOVE, 'U', board.version, 0, 0, position, rank, shared, t.total, 0) .. key .. ' '
end

-- Keeps the set of distinct columns. Returns 1 if a group emptied, plus 2 if one appeared.
local function regroup(t, old, new)
  local flags = new and 2 * call('ZADD', t.groups, '0', columnsOf(new)) or 0
  if old and encoding.countNotWorse(t, columnsOf(old)) == encoding.countBetter(t, columnsOf(old)) then
    flags = flags + call('ZREM', t.groups, columnsOf(old))
  end
  return flags
end

local function move(board, t, player, old, new)
  local oldPosition, oldRank, position, rank, shared, total = 0, 0, 0, 0, 0, t.total
  if old then
    oldPosition = positionOf(t, old, player)
    oldRank = ranksAt(t, oldPosition, old)
    total = total - 1
  elseif total == 0 then
    call('ZADD', board.names.index, int(t.period), t.id)
  end
  replace(t, player, old, new)
  local flags = t.style == 'DENSE' and regroup(t, old, new) or 0
  if new then
    position = positionOf(t, new, player)
    rank, shared = ranksAt(t, position, new)
    total = total + 1
  end
  t.total, t.keyOf[player] = total, new or false
  local head = format(MOVE, new and 'M' or 'R', advance(board), oldPosition, oldRank, position, rank, shared, total, flags)
  return old and new and head .. old .. ' ' .. new .. ' ' or head .. (old or new) .. ' '
end

-- Writes an edit, as commit.lua describes it. Returns its move, or nothing if no shown entry is touched.
function entries.apply(board, edit)
  local t, player, before, after, metadata, hidden = edit.table, edit.player, edit.before, edit.after, edit.metadata, edit.hidden
  if hidden then call('HSET', t.hidden, player, hidden) elseif hidden == false then call('HDEL', t.hidden, player) end
  if metadata and metadata ~= '' then
    call('HSET', t.metadata, player, metadata)
    t.hasMetadata = true
  elseif metadata and t.hasMetadata then
    call('HDEL', t.metadata, player)
  end
  if not before and not after then return nil end

  -- Moves are remembered in replies and receipts, which erasure does not reach. Only the record names the player.
  local text = move(board, t, player, before, after)
  metadata = after and (metadata or tables.metadataOf(t, { player })[1]) or ''
  record(board, t, text .. player .. '\n' .. metadata .. '\n')
  return text
end

function entries.save(board)
  for _, t in pairs(board.tables) do encoding.saveKeys(t) end
end

return entries
