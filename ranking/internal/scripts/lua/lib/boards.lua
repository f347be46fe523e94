-- A board while it is written: its clock, and its chain of records.
-- A message is "previous-version table-id " and then its records; package records reads it.
-- It stays in pieces until it is sent, since Lua hashes every string that it makes.
local int, states, time = require('int'), require('states'), require('time')
local call, format = redis.call, string.format
local HISTORY_RECORDS, HISTORY_MICROS, HISTORY_MILLIS = 10000, 3600000000, '3600000'
local boards = {}

-- The board's revision is text, or false if it is not live. Its next version is at least its floor.
function boards.open(names, tableId, target)
  local state = states.find(names.state)
  local stored = call('HMGET', state, 'revision', 'version', 'period', 'mark', 'sinceMark', 'erasedAt')
  local version = tonumber(stored[2]) or 0
  return {
    names = names, state = state, revision = stored[1], version = version,
    announcedPeriod = tonumber(stored[3]), trimTo = stored[4] or '0', sinceTrim = tonumber(stored[5]) or 0,
    erasedAt = stored[6], published = version, pieces = {}, lastTableId = tableId,
    target = target, floor = time, now = time,
  }
end

function boards.nextVersion(board)
  local version, floor = board.version, board.floor
  return version < floor and floor or version + 1
end

function boards.bans(board, player) return call('HEXISTS', board.names.bans, player) == 1 end

function boards.sourceBans(board, player)
  local layout = board.target.layout
  return layout and layout.sourceBans and call('HEXISTS', layout.sourceBans, player) == 1
end

function boards.excludes(board, player) return boards.bans(board, player) or boards.sourceBans(board, player) end

-- Returns a list with something in the place of each player whom the board itself bans.
function boards.bannedAmong(board, players)
  local bans = board.names.bans
  return call('EXISTS', bans) == 1 and call('HMGET', bans, unpack(players)) or {}
end

function boards.advance(board)
  local version = boards.nextVersion(board)
  board.version = version
  return version
end

-- Adds the record of a move in table t, at the version that the caller advanced to.
function boards.record(board, t, move, player, metadata)
  if t.id ~= board.lastTableId then board.lastTableId, move = t.id, 'T' .. t.id .. '\n' .. move end
  local pieces = board.pieces
  local n = #pieces
  pieces[n + 1] = move
  pieces[n + 2] = player
  pieces[n + 3] = '\n' .. metadata .. '\n'
  board.sinceTrim = board.sinceTrim + 1
end

-- Adds a record that has nothing but its kind and version.
function boards.announce(board, kind)
  board.pieces[#board.pieces + 1] = format('%s%d ', kind, boards.advance(board))
  board.sinceTrim = board.sinceTrim + 1
end

-- Also makes every server read the state again.
-- The revision is the version, since a counter would repeat itself after a failover lost a change.
function boards.revise(board, kind)
  boards.announce(board, kind)
  call('HSET', board.state, 'revision', int(board.version))
end

-- Sends the records so far as one message, which starts with that table.
function boards.publish(board, tableId, sharded)
  local pieces, history = board.pieces, board.names.history
  if #pieces == 0 then return end
  pieces[1] = format('%d %s ', board.published, tableId) .. pieces[1]
  local message, id = table.concat(pieces), int(board.version)
  -- Trimming by whole nodes (~) leaves no deleted record's bytes behind.
  call('XADD', history, 'MINID', '~', int(time - HISTORY_MICROS), id .. '-0', 'm', message)
  call('PEXPIRE', history, HISTORY_MILLIS)
  -- A message holds many records, so the stream's own length is no measure of them.
  if board.sinceTrim >= HISTORY_RECORDS then
    call('XTRIM', history, 'MINID', '~', board.trimTo)
    call('HSET', board.state, 'mark', id)
    board.trimTo, board.sinceTrim = id, 0
  end
  call('HSET', board.state, 'version', id, 'sinceMark', int(board.sinceTrim))
  board.published, board.pieces = board.version, {}
  -- A node that is too old for SPUBLISH, or denies it, answers with a table. Every listener also hears a broadcast.
  if sharded and type(redis.pcall('SPUBLISH', board.names.channel, message)) == 'number' then return end
  -- An ACL user may lack the channel. Feeds then catch up from the history.
  redis.pcall('PUBLISH', board.names.channel, message)
end

return boards
