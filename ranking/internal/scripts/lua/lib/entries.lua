-- The entries of a table that is being written. Only commit.lua may call apply, and only scopes.lua move.
-- A move is a letter, eight numbers and the keys; package records reads it.
local boards, encoding, int, tables = require('boards'), require('encoding'), require('int'), require('tables')
local call, format = redis.call, string.format
local MOVED, RELISTED = 'M%d %d %d %d %d %d %d %d ', 'L%d %d %d %d %d %d %d %d '
local entries = {}

-- The hash of keys is saved once, at the end, so until then keyOf has the last word.
function entries.open(t)
  t.keyOf, t.unsaved = {}, {}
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
  local position = encoding.positionOf(t, key, player)
  local rank, shared = tables.ranksAt(t, position, key)
  return format('U%d 0 0 %d %d %d %d 0 ', board.version, position, rank, shared, t.total) .. key .. ' '
end

-- Keeps the set of distinct columns. Returns 1 if a group emptied, plus 2 if one appeared.
local function regroup(t, old, new)
  local flags = new and 2 * call('ZADD', t.groups, '0', encoding.columnsOf(new)) or 0
  if old and encoding.countNotWorse(t, encoding.columnsOf(old)) == encoding.countBetter(t, encoding.columnsOf(old)) then
    flags = flags + call('ZREM', t.groups, encoding.columnsOf(old))
  end
  return flags
end

-- Changes a row of any table, and adds the record. Returns the move, and the row's positions before and after.
function entries.move(board, t, player, old, new, note, isRelisting)
  local oldPosition, oldRank, position, total = 0, 0, 0, t.total
  if old then
    oldPosition = encoding.positionOf(t, old, player)
    oldRank = tables.ranksAt(t, oldPosition, old)
    total = total - 1
  end
  encoding.replace(t, player, old, new)
  local flags = t.style == 'DENSE' and regroup(t, old, new) or 0
  local version = boards.advance(board)
  local move
  if new then
    position = encoding.positionOf(t, new, player)
    local rank, shared = tables.ranksAt(t, position, new)
    total = total + 1
    local head = format(isRelisting and old and RELISTED or MOVED, version, oldPosition, oldRank, position, rank, shared, total, flags)
    move = old and head .. old .. ' ' .. new .. ' ' or head .. new .. ' '
  else
    move = format('R%d %d %d 0 0 0 %d %d ', version, oldPosition, oldRank, total, flags) .. old .. ' '
  end
  t.total = total
  -- Moves are remembered in replies and receipts, which erasure does not reach. Only the record names the player.
  boards.record(board, t, move, player, new and note or '')
  return move, oldPosition, position
end

-- Gives a row to another player, with no record. A table that has no keys of its own need not be opened.
function entries.rename(t, key, player, other)
  encoding.replace(t, player, key, false)
  encoding.replace(t, other, false, key)
  if not t.keyOf then return end
  encoding.keep(t, player, false)
  encoding.keep(t, other, key)
  t.keyOf[player] = false
end

-- Writes an edit, as commit.lua describes it. Returns what entries.move does, or nothing if no shown entry is touched.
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

  if t.total == 0 then call('ZADD', board.names.index, int(t.period), t.id) end
  t.keyOf[player] = after or false
  encoding.keep(t, player, after)
  local note = after and (edit.note or metadata or tables.metadataOf(t, { player })[1])
  return entries.move(board, t, player, before, after, note, edit.isRelisting)
end

return entries
