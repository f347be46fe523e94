-- Teams: the table that ranks a segment's values against each other, whose scope is the segment's name.
-- A team's sums are kept by its own table's scope, and change by the one or two entries that enter or leave its best.
local boards, encoding, scopes, sortsAfter = require('boards'), require('encoding'), require('scopes'), require('sortsAfter')
local call = redis.call
local teams = {}

local function keyAt(t, position)
  return position <= t.total and encoding.keyIn(t, encoding.rowsBetween(t, position, position), 1)
end

-- Returns the keys of the entry that now counts and of the one that no longer does; either may be absent.
local function exchange(shift, best)
  if not best then return shift.after, shift.before end
  local counted, counts = shift.before and shift.from <= best, shift.after and shift.to <= best
  if counted and counts then return shift.after, shift.before end
  if counts then return shift.after, keyAt(shift.table, best + 1) end
  if counted then return keyAt(shift.table, best), shift.before end
  return false, false
end

local function recount(board, edit, shift, rules)
  local whole, members, base = edit.table, shift.table, board.names.base
  local wasListed = members.total - (shift.after and 1 or 0) + (shift.before and 1 or 0) >= rules.least
  local isListed, added, removed = members.total >= rules.least, exchange(shift, rules.best)
  if not added and not removed and wasListed == isListed then return end

  local sumsKey = scopes.keyOf(base, whole.id, 'sums')
  local earlier = call('HGET', sumsKey, members.scope)
  local sums, columns = encoding.tally(earlier, added, removed, whole.zero)
  if members.total == 0 then
    call('HDEL', sumsKey, members.scope)
  elseif sums ~= earlier then
    call('HSET', sumsKey, members.scope, sums)
  end
  if wasListed == isListed and (sums == earlier or not isListed) then return end

  local t, team, current = scopes.open(board, whole, rules.segment), string.sub(members.scope, #rules.segment + 2), board.target.current
  local keys = scopes.keyOf(base, t.id, 'keys')
  local at = whole.period == current.index and math.min(edit.instant, current.finish - 1) or edit.instant
  local after = isListed and encoding.makeKey(t, columns, at, false, boards.nextVersion(board))
  scopes.move(board, t, team, wasListed and call('HGET', keys, team), after, '')
  if after then call('HSET', keys, team, after) else call('HDEL', keys, team) end
end

local function inByteOrder(a, b) return sortsAfter(b.table.scope, a.table.scope) end

-- Runs after segments.project.
function teams.project(board, edit)
  if edit.earlierListing ~= edit.listing then table.sort(edit.shifts, inByteOrder) end
  for _, rules in ipairs(board.target.layout.teams) do
    local start = rules.segment .. '='
    for _, shift in ipairs(edit.shifts) do
      if string.sub(shift.table.scope, 1, #start) == start then recount(board, edit, shift, rules) end
    end
  end
end

return teams
