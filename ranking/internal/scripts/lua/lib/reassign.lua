-- Lists a player's entry in a board's current period, shown or hidden, under their present values; unless the board has closed.
local commit, entries, listings, writes = require('commit'), require('entries'), require('listings'), require('writes')
local finals = require('finals')

return function(board, player, listing)
  local t = board.target.table
  if writes.hasClosed(board) or listings.of(board, t, player) == listing or finals.has(board) then return end
  local key = entries.keyOf(t, player)
  if key or redis.call('HEXISTS', t.hidden, player) == 1 then
    commit(board, { table = t, player = player, before = key, after = key, listing = listing, isRelisting = true })
  end
end
