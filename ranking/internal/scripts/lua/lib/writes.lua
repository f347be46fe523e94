-- What every write to a board shares: it applies once, and only under current settings.
local boards, encoding, entries, int, time = require('boards'), require('encoding'), require('entries'), require('int'), require('time')
local events = require('events')
local call, sub = redis.call, string.sub
local REPLY_MILLIS, MAX_LEAD_MICROS = '60000', 60000000
-- How long a call is valid, as in write.go; how far its caller's idea of this clock may be ahead; what counts as prompt.
local LIFE_MICROS, DRIFT_MICROS, PROMPT_MICROS = 10000000, 500000, 1000000
local UNKNOWN_PERIOD = -9000000000 -- see docs/clocks.md
local writes = {}

writes.GROWS = true
writes.SHRINKS = false

local function openBoard(target)
  local board = boards.open(target.board, entries.open(target.table).id, target)
  if target.layout then board.scoped = {} end
  return board
end

-- Returns the board, the table, and the clock that the board shares with its followers, which it opens in their places.
function writes.open(args)
  local board, followers = openBoard(args), args.followers
  local now = math.max(board.version, time)
  for n = 1, #followers do
    followers[n] = openBoard(followers[n])
    now = math.max(now, followers[n].version)
  end
  board.floor, board.now = now, now
  for n = 1, #followers do followers[n].floor, followers[n].now = now, now end
  return board, args.table, now
end

function writes.isOpen(window, now)
  return (not window.opensAt or now >= window.opensAt) and (not window.closesAt or now < window.closesAt)
end

function writes.hasClosed(board)
  local closesAt = board.target.layout.closesAt
  return closesAt and board.now >= closesAt
end

function writes.isTooFarAhead(at, now) return at > now + MAX_LEAD_MICROS end

-- Returns the verdict on a score that its board does not take, or nothing.
function writes.refusalOf(columns, isBanned, isOpen, given, now)
  return columns == '' and '!-' or isBanned and '!B' or not isOpen and '!C' or given and writes.isTooFarAhead(given, now) and '!F'
end

-- The time of a score that arrives at that version: a batch that runs over the period's end stays inside it.
function writes.arrivalTime(args, version)
  local finish = args.current.finish
  return version < finish and version or finish - 1
end

local function isStale(board)
  local current = board.target.current
  return board.revision ~= board.target.revision or board.now < current.start or board.now >= current.finish
end

-- A delayed write may name a player who was erased meanwhile. A prompt one's caller still waits, so it counts as later.
local function isBeforeAnErasure(board, sentAt)
  return time - sentAt >= PROMPT_MICROS and board.erasedAt and tonumber(board.erasedAt) >= sentAt - DRIFT_MICROS
end

local function statusOf(args, board, lastReply)
  if not board.revision then return 'gone' end
  local timeLeft = args.deadline - time
  if timeLeft < 0 or timeLeft > LIFE_MICROS + DRIFT_MICROS then return 'late' end
  if lastReply and tonumber(sub(lastReply, 1, 16)) > tonumber(args.sequence) then return 'late' end
  local sentAt = args.deadline - LIFE_MICROS
  if isBeforeAnErasure(board, sentAt) then return 'late' end
  for _, follower in ipairs(args.followers) do
    if isBeforeAnErasure(follower, sentAt) then return 'late' end
    if isStale(follower) then return 'stale' end
  end
  return isStale(board) and 'stale' or 'ok'
end

local function announcePeriod(board, sharded)
  local period, layout = board.target.current.index, board.target.layout
  if layout and layout.events then events.announceEnd(board) end
  if board.announcedPeriod >= period then return end
  call('HSET', board.state, 'period', int(period))
  boards.announce(board, board.announcedPeriod == UNKNOWN_PERIOD and 'Y' or 'E')
  boards.publish(board, int(period), sharded)
end

local function finishBoard(board, sharded)
  encoding.saveKeys(board.target.table)
  boards.publish(board, board.target.table.id, sharded)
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
  if grows then call('HSET', board.state, 'revision', board.revision) else call('DEL', args.lastReply) end
  announcePeriod(board, args.sharded)
  for _, follower in ipairs(args.followers) do
    -- The version of one that has closed must not tell when its source was written.
    local rules = follower.target.layout.events
    if not writes.hasClosed(follower) then
      announcePeriod(follower, args.sharded)
    elseif rules and rules.endsAt then
      events.announceEnd(follower)
    end
  end
  local text = apply() or ''
  call('SET', args.lastReply, args.sequence .. text, 'PX', REPLY_MILLIS)
  finishBoard(board, args.sharded)
  for _, follower in ipairs(args.followers) do finishBoard(follower, args.sharded) end
  return { 'ok', board.version, t.total, text }
end

return writes
