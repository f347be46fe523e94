-- Final periods. One is final from the time that its board's terms give, or once it is sealed, whichever is first.
-- A seal is "time tiers". See finals.go.
local entries, listings, scopes = require('entries'), require('listings'), require('scopes')
local call = redis.call
local finals = {}

-- Tells whether the period of the table that is being written is final.
function finals.has(board)
  local finalAt = board.target.layout and board.target.layout.finalAt
  return finalAt and (board.now >= finalAt or call('EXISTS', scopes.keyOf(board.names.base, board.target.table.id, 'final')) == 1)
end

-- Leaves a player's row in each of the period's tables, under another id that cannot claim. No rank changes.
function finals.rename(board, t, player, alias)
  local base, key, listing = board.names.base, entries.keyOf(t, player), listings.of(board, t, player)
  local seats = scopes.keyOf(base, t.id, 'seats')
  local seat = call('HGET', seats, player)
  for scope in string.gmatch(listing .. (seat or ''), '[^\t]+') do
    entries.rename({ order = scopes.keyOf(base, t.id .. '/' .. scope, 'order') }, key, player, alias)
  end
  entries.rename(t, key, player, alias)
  listings.replace(board, t, alias, listing)
  if seat then call('HSET', seats, alias, seat) end
  call('HSET', scopes.keyOf(base, t.id, 'claims'), alias, '-')
end

return finals
