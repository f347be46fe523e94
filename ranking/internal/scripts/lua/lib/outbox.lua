-- A board's events, from their cause until they are delivered; package events reads them.
-- An event is "kind id time period version detail", then " span" if its cause was traced, then a line "player TAB rank" for
-- each player that it names, then a carriage return and any sort key.
-- Its id is its score in a sorted set: a stream would keep erased bytes.
local int, time = require('int'), require('time')
local call = redis.call
local MAX_WAITING = 100000
local outbox = {}

local function keyOf(board) return board.names.base .. 'outbox' end

function outbox.first(board) return call('ZRANGE', keyOf(board), '0', '0')[1] end

function outbox.after(board, id, count)
  return call('ZRANGEBYSCORE', keyOf(board), '(' .. id, '+inf', 'LIMIT', '0', int(count))
end

function outbox.idOf(event) return string.match(event, '^. (%d+)') end

function outbox.line(player, rank) return '\n' .. player .. '\t' .. int(rank) end

function outbox.names(event, player)
  local at = string.find(event, '\n' .. player .. '\t', 1, true)
  return at and at < string.find(event, '\r', 1, true)
end

function outbox.remove(board, event) call('ZREM', keyOf(board), event) end

-- Gives an event up. A report of earlier ones hands its count on.
function outbox.drop(board, event)
  outbox.remove(board, event)
  call('HINCRBY', board.state, 'dropped', string.match(event, '^D %d+ %d+ %S+ %d+ (%d+)') or '1')
end

-- Returns how many wait now. Ids follow the clock, since a counter would repeat itself after a failover lost an event.
function outbox.add(board, span, kind, at, period, version, detail, lines, key)
  if span and span ~= '' then detail = detail .. ' ' .. span end
  local id = math.max((tonumber(call('HGET', board.state, 'lastEvent')) or 0) + 1, time)
  call('HSET', board.state, 'lastEvent', int(id))
  call('ZADD', keyOf(board), int(id), string.format('%s %d %d %d %d ', kind, id, at, period, version) .. detail .. lines .. '\r' .. key)
  local waiting = call('ZCARD', keyOf(board))
  if waiting > MAX_WAITING then
    -- A report that has come to the front stays, or none would get through while the outbox overflows.
    local oldest = call('ZRANGE', keyOf(board), '0', '1')
    outbox.drop(board, oldest[string.sub(oldest[1], 1, 1) == 'D' and 2 or 1])
  end
  return waiting
end

-- Adds the event that says how many were given up, if any were.
function outbox.report(board, period, span)
  local dropped = call('HGET', board.state, 'dropped')
  if not dropped then return end
  call('HDEL', board.state, 'dropped')
  outbox.add(board, span, 'D', math.max(board.now, board.version), period, board.version, dropped, '', '')
  call('HSET', board.state, 'lastReport', call('HGET', board.state, 'lastEvent'))
end

function outbox.holdsReport(board)
  local id = call('HGET', board.state, 'lastReport')
  return id and call('ZCOUNT', keyOf(board), id, id) == 1
end

return outbox
