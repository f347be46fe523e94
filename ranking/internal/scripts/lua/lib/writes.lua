-- What every write to a board shares: it applies once, and only under current settings.
local boards, entries, int, time = require('boards'), require('entries'), require('int'), require('time')
local call, sub = redis.call, string.sub
local REPLY_MILLIS, MAX_LEAD_MICROS = '60000', 60000000
-- How long a call is valid, as in write.go; how far its caller's idea of this clock may be ahead; what counts as prompt.
local LIFE_MICROS, DRIFT_MICROS, PROMPT_MICROS = 10000000, 500000, 1000000
local UNKNOWN_PERIOD = -9000000000 -- see docs/clocks.md
local writes = {}

writes.GROWS = true
writes.SHRINKS = false

-- Returns the board, the table, and the board's clock.
function writes.open(args)
  local board = boards.open(args.board, args.table.id)
  return board, entries.open(board, args.table), math.max(board.version, time)
end

function writes.isTooFarAhead(at, now) return at > now + MAX_LEAD_MICROS end

-- The time of a score that arrives at that version: a batch that runs over the period's end stays inside it.
function writes.arrivalTime(args, version)
  local finish = args.current.finish
  return version < finish and version or finish - 1
end

local function statusOf(args, board, lastReply)
  if not board.revision then return 'gone' end
  local timeLeft, now = args.deadline - time, math.max(board.version, time)
  if timeLeft < 0 or timeLeft > LIFE_MICROS + DRIFT_MICROS then return 'late' end
  -- A delayed write may name a player who was erased meanwhile. A prompt one's caller still waits, so it counts as later.
  local sentAt = args.deadline - LIFE_MICROS
  if time - sentAt >= PROMPT_MICROS and board.erasedAt and tonumber(board.erasedAt) >= sentAt - DRIFT_MICROS then return 'late' end
  if lastReply and tonumber(sub(lastReply, 1, 16)) > tonumber(args.sequence) then return 'late' end
  if board.revision ~= args.revision or now < args.current.start or now >= args.current.finish then return 'stale' end
  return 'ok'
end

-- Runs apply, which returns text. Returns a status, then for "ok" the version, the total and that text.
function writes.run(args, board, grows, apply)
  local t, lastReply = args.table, call('GET', args.lastReply)
  if lastReply and sub(lastReply, 1, 16) == args.sequence then
    call('PEXPIRE', args.lastReply, REPLY_MILLIS) -- WAIT counts only what its own connection wrote
    return { 'ok', board.version, t.total, sub(lastReply, 17) }
  end
  local status = statusOf(args, board, lastReply)
  if status ~= 'ok' then return { status } end

  -- A full Redis can refuse only a script's first write, and never refuses a delete.
  if grows then call('HSET', board.state, 'revision', int(board.revision)) else call('DEL', args.lastReply) end
  if board.announcedPeriod < args.current.index then
    call('HSET', board.state, 'period', int(args.current.index))
    boards.announce(board, board.announcedPeriod == UNKNOWN_PERIOD and 'Y' or 'E')
    boards.publish(board, int(args.current.index))
  end
  local text = apply() or ''
  entries.save(board)
  call('SET', args.lastReply, args.sequence .. text, 'PX', REPLY_MILLIS)
  boards.publish(board, t.id)
  return { 'ok', board.version, t.total, text }
end

return writes
