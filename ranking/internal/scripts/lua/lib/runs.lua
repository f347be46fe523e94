-- A source's runs. An id is 26 digits: the source's period and the run's arrival, so ids sort by arrival.
-- A run has an id, a player, a status (C, P or V), a key as an entry's, whether its time was given, and its takers.
--
-- Two sorted sets hold them in byte order, so that every list is a range:
--   runs   "player TAB status id given takers TAB key"
--   log    "status id TAB player"
-- Metadata and reasons are in a hash of their own, so that a replay does not read them.
local int = require('int')
local call, find, sub = redis.call, string.find, string.sub
-- As in runs.go.
local ID_DIGITS, PERIOD_OFFSET = 26, 5000000000
local runs = {}

runs.STATUSES = { 'C', 'P', 'V' }
runs.ID_DIGITS = ID_DIGITS

function runs.idOf(period, arrival) return string.format('%010d%016d', period + PERIOD_OFFSET, arrival) end

function runs.arrivalOf(id) return tonumber(sub(id, -16)) end

-- Starts the board's part of a run's takers, which goes on with the period that took the run and a space.
function runs.markOf(board)
  return ' ' .. (board.target.layout.sourceBans and string.match(board.names.base, '(%d+):$') or '') .. ':'
end

local function memberOf(run)
  return run.player .. '\t' .. run.status .. run.id .. (run.isTimed and '!' or '.') .. run.takers .. '\t' .. run.key
end

local function parse(player, member)
  local flag = #player + 3 + ID_DIGITS
  local split = find(member, '\t', flag, true)
  return {
    player = player, status = sub(member, #player + 2, #player + 2), id = sub(member, #player + 3, flag - 1),
    isTimed = sub(member, flag, flag) == '!', takers = sub(member, flag + 1, split - 1), key = sub(member, split + 1),
  }
end

local function range(key, start, from, before, count, isLatestFirst)
  from, before = '[' .. start .. from, '(' .. start .. before
  if isLatestFirst then return call('ZRANGE', key, before, from, 'BYLEX', 'REV', 'LIMIT', '0', int(count)) end
  return call('ZRANGE', key, from, before, 'BYLEX', 'LIMIT', '0', int(count))
end

-- Returns some of a player's runs from one id and before another. An id with "~" after it is just above that id.
function runs.ofPlayer(base, player, status, from, before, count, isLatestFirst)
  local found = range(base .. 'runs', player .. '\t' .. status, from, before, count, isLatestFirst)
  for i = 1, #found do found[i] = parse(player, found[i]) end
  return found
end

-- The same for all players, but with only each run's id, player and status.
function runs.logged(base, status, from, before, count, isLatestFirst)
  local found = range(base .. 'log', status, from, before, count, isLatestFirst)
  for i = 1, #found do
    found[i] = { status = status, id = sub(found[i], 2, ID_DIGITS + 1), player = sub(found[i], ID_DIGITS + 3) }
  end
  return found
end

function runs.get(base, player, status, id) return runs.ofPlayer(base, player, status, id, id .. '~', 1)[1] end

-- Returns the reason as JSON and the metadata, each empty if there is none.
function runs.notesOf(base, id)
  local notes = call('HGET', base .. 'notes', id) or '\n'
  local split = find(notes, '\n', 1, true)
  return sub(notes, 1, split - 1), sub(notes, split + 1)
end

function runs.put(base, run, reason, metadata)
  call('ZADD', base .. 'runs', '0', memberOf(run))
  call('ZADD', base .. 'log', '0', run.status .. run.id .. '\t' .. run.player)
  if reason ~= '' or metadata ~= '' then call('HSET', base .. 'notes', run.id, reason .. '\n' .. metadata) end
end

function runs.remove(base, run)
  call('ZREM', base .. 'runs', memberOf(run))
  call('ZREM', base .. 'log', run.status .. run.id .. '\t' .. run.player)
  call('HDEL', base .. 'notes', run.id)
end

-- Drops what is kept beside a player's runs, if they have none left.
function runs.tidy(base, player)
  if range(base .. 'runs', player .. '\t', '', '~', 1)[1] then return end
  call('HDEL', base .. 'runners', player)
  call('HDEL', base .. 'proposals', player)
end

-- Drops some of a player's runs. Returns whether there may be more.
function runs.erase(base, player, count)
  local found = range(base .. 'runs', player .. '\t', '', '~', count)
  for i = 1, #found do runs.remove(base, parse(player, found[i])) end
  runs.tidy(base, player)
  return #found == count
end

return runs
