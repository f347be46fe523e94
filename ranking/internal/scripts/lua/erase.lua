local args = ...
local boards, commit, entries, leagues = require('boards'), require('commit'), require('entries'), require('leagues')
local writes = require('writes')
local call, player = redis.call, args.player

local first, firstTable = writes.open(args)
local isCurrent = firstTable.period == args.current.index

local function erase(board)
  local t, base = board.target.table, board.names.base
  local shown = entries.keyOf(t, player)
  local hadEntry = shown or call('HEXISTS', t.hidden, player) == 1
  -- Also without an entry: another program may have taken it out of an attached set, and left its metadata.
  commit(board, { table = t, player = player, before = shown, hidden = false, metadata = '', listing = '' })
  local layout = board.target.layout
  if layout and isCurrent then call('HDEL', layout.values, player) end
  -- Without a move, nothing else would tell those who watch the player's league.
  if layout and leagues.forget(base, t.id, player, isCurrent) and isCurrent and not shown then boards.announce(board, 'Y') end
  return hadEntry and '1' or ''
end

return writes.run(args, first, writes.SHRINKS, function()
  local text = erase(first)
  for _, follower in ipairs(isCurrent and args.followers or {}) do text = text .. erase(follower) end
  return text
end)
