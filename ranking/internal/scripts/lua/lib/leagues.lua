-- Leagues. A league's scope is "#division.number", where divisions count from 1, the highest first.
-- A period keeps each player's seat, and how many seats each division has given out.
--
-- The board keeps a player's career: the id of the table of their last seat, a tab, and the division of their next.
-- That is empty unless setDivision gave it or the table has expired. Until then it follows from the table as it
-- stands, so no job has to run when a period ends, and a correction there still counts.
local encoding, int, scopes = require('encoding'), require('int'), require('scopes')
local call, match = redis.call, string.match
local leagues = {}

local function careersOf(base) return base .. 'careers' end

local function careerOf(base, player) return match(call('HGET', careersOf(base), player) or '\t', '^(.*)\t(.*)$') end

local function divisionOf(scopeOrId) return tonumber(match(scopeOrId, '#(%d+)')) end

local function divisionAfter(league, division, row)
  local rules = league.divisions[division]
  if row and row <= rules.promote then return math.max(division - 1, 1) end
  if row and row > league.size - rules.demote then return math.min(division + 1, #league.divisions) end
  return division
end

-- Returns the division that the player's row in a league's table leads to.
local function resultOf(base, league, id, player)
  local key = call('HGET', scopes.keyOf(base, match(id, '^[^/]+'), 'keys'), player)
  return divisionAfter(league, divisionOf(id), key and encoding.positionOf({ order = scopes.keyOf(base, id, 'order') }, key, player))
end

local function nextDivision(base, league, player)
  local lastSeat, given = careerOf(base, player)
  if given ~= '' then return tonumber(given) end
  return lastSeat == '' and #league.divisions or resultOf(base, league, lastSeat, player)
end

local function takeSeat(base, league, period, player)
  local division = nextDivision(base, league, player)
  local seats = call('HINCRBY', scopes.keyOf(base, period, 'seated'), int(division), '1')
  local scope = string.format('#%d.%d', division, math.ceil(seats / league.size))
  call('HSET', scopes.keyOf(base, period, 'seats'), player, scope)
  call('HSET', careersOf(base), player, period .. '/' .. scope .. '\t')
  return scope
end

function leagues.project(board, edit)
  local base, league, whole = board.names.base, board.target.layout.league, edit.table
  if not league or not (edit.before or edit.after) then return end
  local scope = call('HGET', scopes.keyOf(base, whole.id, 'seats'), edit.player)
    or whole.period == board.target.current.index and edit.after and takeSeat(base, league, whole.id, edit.player)
  if scope then scopes.move(board, scopes.open(board, whole, scope), edit.player, edit.before, edit.after, edit.note, edit.isRelisting) end
end

-- Returns the scope of the player's league in a period or nothing, its size, and the division of their next seat.
function leagues.find(base, league, period, player)
  local scope = call('HGET', scopes.keyOf(base, period, 'seats'), player)
  if not scope then return { '', 0, nextDivision(base, league, player) } end
  local id, _, given = period .. '/' .. scope, careerOf(base, player)
  return { scope, call('ZCARD', scopes.keyOf(base, id, 'order')), given ~= '' and tonumber(given) or resultOf(base, league, id, player) }
end

function leagues.setDivision(base, player, division)
  call('HSET', careersOf(base), player, careerOf(base, player) .. '\t' .. int(division))
end

-- Drops the player's seat in a period, and perhaps their career. Returns whether they had that seat.
function leagues.forget(base, period, player, withCareer)
  if withCareer then call('HDEL', careersOf(base), player) end
  return call('HDEL', scopes.keyOf(base, period, 'seats'), player) == 1
end

-- Saves what an expired table leads to, if it is a league's. Returns how many rows that took.
-- Those who stay need nothing saved: with no row, a player stays.
function leagues.settle(base, league, id, zero)
  if not match(id, '^[^/]+/#') then return 0 end
  local t, division, settled = { order = scopes.keyOf(base, id, 'order'), zero = zero }, divisionOf(id), 0
  local rules = league.divisions[division]
  for _, range in ipairs({ { 1, rules.promote }, { league.size - rules.demote + 1, league.size } }) do
    local first, result = range[1], divisionAfter(league, division, range[1])
    local rows = first <= range[2] and result ~= division and encoding.rowsBetween(t, first, range[2]) or {}
    for _, player in ipairs(encoding.playersIn(t, rows)) do
      if call('HGET', careersOf(base), player) == id .. '\t' then call('HSET', careersOf(base), player, id .. '\t' .. int(result)) end
    end
    settled = settled + #rows
  end
  return settled
end

return leagues
