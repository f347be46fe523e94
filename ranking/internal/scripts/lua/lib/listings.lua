-- An entry's listing is the scopes of the segments' tables that show it, each followed by a tab. The whole table keeps it.
-- In records and replies it goes before the entry's metadata, which has no tab, and the two are its note.
local scopes = require('scopes')
local call = redis.call
local listings = {}

local function keyOf(board, t) return scopes.keyOf(board.names.base, t.id, 'listings') end

-- Reads many players' in one call, before any of them changes.
function listings.load(board, t, players)
  local found, listingOf = call('HMGET', keyOf(board, t), unpack(players)), t.listingOf or {}
  for i = 1, #players do listingOf[players[i]] = found[i] or '' end
  t.listingOf = listingOf
end

function listings.of(board, t, player)
  if not (t.listingOf and t.listingOf[player]) then listings.load(board, t, { player }) end
  return t.listingOf[player]
end

-- Returns the earlier one.
function listings.replace(board, t, player, listing)
  local earlier = listings.of(board, t, player)
  if not listing or listing == earlier then return earlier end
  if listing == '' then call('HDEL', keyOf(board, t), player) else call('HSET', keyOf(board, t), player, listing) end
  t.listingOf[player] = listing
  return earlier
end

return listings
