-- What a source that keeps runs does with each score of spread.lua: its limits, and keeping it as a run.
local int, runs, scopes, starts = require('int'), require('runs'), require('scopes'), require('starts')
local call = redis.call
local ID_DIGITS, MAX_PROPOSALS = runs.ID_DIGITS, 100
local attempts = {}

-- A run that moves nothing leaves the versions alone, so runs have a clock of their own.
function attempts.nextArrival(source)
  source.lastRun = source.lastRun or tonumber(call('HGET', source.state, 'lastRun')) or 0
  return source.lastRun + 1
end

local function triesOf(source) return scopes.keyOf(source.names.base, source.target.table.id, 'tries') end

local function couldCount(family, firstOpen, run)
  for n, board in ipairs(family) do
    local base, period = board.names.base, string.match(run.takers, runs.markOf(board) .. '(%S+)')
    local first = period and tonumber(period) >= firstOpen[n] and starts.of(base, period, run.player)
    if first and first <= run.id and call('EXISTS', scopes.keyOf(base, period, 'final')) == 0 then return true end
  end
  return false
end

-- Returns the ids of a player's proposals. Those that were judged or can no longer count go only once the list is full.
local function proposalsOf(family, firstOpen, player)
  local base = family[1].names.base
  local ids, waiting = call('HGET', base .. 'proposals', player) or '', {}
  if #ids < MAX_PROPOSALS * ID_DIGITS then return ids end
  for at = 1, #ids, ID_DIGITS do
    local run = runs.get(base, player, 'P', string.sub(ids, at, at + ID_DIGITS - 1))
    if run and couldCount(family, firstOpen, run) then waiting[#waiting + 1] = run.id end
  end
  return table.concat(waiting)
end

-- Takes the Keeping of runs.go. Returns the verdict on a run that is one too many; or nothing, and what keep needs of a proposal.
function attempts.refusalOf(family, keeping, player, isProposal)
  if keeping.maxRuns and (tonumber(call('HGET', triesOf(family[1]), player)) or 0) >= keeping.maxRuns then return '!R' end
  local proposals = isProposal and proposalsOf(family, keeping.firstOpen, player)
  return proposals and #proposals >= MAX_PROPOSALS * ID_DIGITS and '!W', proposals
end

-- Keeps a run, before it changes any entry. Returns the start of its verdict.
function attempts.keep(parts, run, arrival, metadata, proposals)
  local source = parts[1].board
  local base, player, takers = source.names.base, run.player, ''
  run.id, run.status = runs.idOf(source.target.table.period, arrival), proposals and 'P' or 'C'
  for _, part in ipairs(parts) do
    if part.takes then
      takers = takers .. runs.markOf(part.board) .. part.table.id
      starts.record(part.board, part.table, player, run.id, part.old)
    end
  end
  run.takers, source.lastRun = takers .. ' ', arrival
  runs.put(base, run, '', metadata)
  call('HSET', source.state, 'lastRun', int(arrival))
  call('HSETNX', base .. 'runners', player, '0')
  call('HINCRBY', triesOf(source), player, '1')
  if proposals then call('HSET', base .. 'proposals', player, proposals .. run.id) end
  return (proposals and 'Q' or 'N') .. run.id .. ' ' .. run.key .. ' '
end

return attempts
