-- What causes an event. A board's layout has its rules for them, as the Events of events.go.
local encoding, int, outbox = require('encoding'), require('int'), require('outbox')
local scopes, tables = require('scopes'), require('tables')
local call = redis.call
local events = {}

local function store(board, span, ...)
  local rules = board.target.layout.events
  -- Only makes delivery prompt, so it may be lost, or refused to an ACL user.
  if outbox.add(board, span, ...) == 1 then redis.pcall('PUBLISH', rules.channel, rules.subject) end
end

local function announceLeader(board, edit, span)
  local t = edit.table
  local rows = encoding.rowsBetween(t, 1, 2)
  local players = encoding.playersIn(t, rows)
  local previous = edit.from == 1 and edit.player or players[2]
  local lines = outbox.line(players[1], 1) .. (previous and outbox.line(previous, 0) or '')
  store(board, span, 'L', edit.instant, t.period, edit.instant, '', lines, encoding.keyIn(t, rows, 1))
end

local function announcePassed(board, edit, span, top)
  local t = edit.table
  local last = math.min(edit.from > 0 and edit.from or t.total, top + 1)
  if last <= edit.to then return end
  local rows, lines = encoding.rowsBetween(t, edit.to, last), {}
  for i, player in ipairs(encoding.playersIn(t, rows)) do
    lines[i] = outbox.line(player, (tables.ranksAt(t, edit.to + i - 1, encoding.keyIn(t, rows, i))))
  end
  store(board, span, 'P', edit.instant, t.period, edit.instant, '', table.concat(lines), '')
end

function events.project(board, edit)
  local rules = board.target.layout.events
  if not rules or not edit.to or edit.cause == 'erasure' then return end
  local span = edit.span or rules.span
  if rules.leaderChanged and (edit.from == 1) ~= (edit.to == 1) and edit.table.total > 0 then announceLeader(board, edit, span) end
  if rules.playersPassed and edit.cause == 'score' then announcePassed(board, edit, span, rules.top) end
end

function events.announceProposal(board, run, arrival, span)
  if not board.target.layout.events.runProposed then return end
  store(board, span, 'R', arrival, board.target.table.period, board.version, run.id, outbox.line(run.player, 0), run.key)
end

-- A board without a schedule has an end of its own, and announces that even if it is empty.
local function announceTotal(board, kind, at, period, span)
  local total = call('ZCARD', scopes.keyOf(board.names.base, int(period), 'order'))
  if total > 0 or board.target.layout.events.endsAt then store(board, span, kind, at, period, board.version, int(total), '', '') end
end

-- Runs before every write, so the first one past an end stores its event. The clock is the cause, so that keeps no span.
-- Only the last announced period can have had entries.
function events.announceEnd(board)
  local rules = board.target.layout.events
  if not rules.periodEnded then return end
  if not rules.endsAt then
    if board.announcedPeriod < board.target.current.index then announceTotal(board, 'E', board.now, board.announcedPeriod) end
  elseif board.now >= rules.endsAt and call('HGET', board.state, 'ended') ~= int(rules.endsAt) then
    call('HSET', board.state, 'ended', int(rules.endsAt))
    announceTotal(board, 'E', rules.endsAt, 0)
  end
end

function events.announceFinal(board, at)
  local rules = board.target.layout.events
  if rules.periodFinal then announceTotal(board, 'F', at, board.target.table.period, rules.span) end
end

return events
