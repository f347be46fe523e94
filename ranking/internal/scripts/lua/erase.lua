local args = ...
local boards, commit, entries, finals = require('boards'), require('commit'), require('entries'), require('finals')
local leagues, runs, scopes, starts = require('leagues'), require('runs'), require('scopes'), require('starts')
local writes = require('writes')
local call, player = redis.call, args.player
local RUNS_PER_STEP = 250

local first, firstTable = writes.open(args)
local isCurrent = firstTable.period == args.current.index

local function erase(board)
  local t, base = board.target.table, board.names.base
  local shown = entries.keyOf(t, player)
  local hadEntry, keepsRow = shown or call('HEXISTS', t.hidden, player) == 1, shown and finals.has(board)
  if keepsRow then
    finals.rename(board, t, player, 'erased-' .. string.sub(redis.sha1hex(args.salt .. base .. t.id), 1, 24))
    boards.announce(board, 'Z')
  end
  -- Also without an entry: another program may have taken it out of an attached set, and left its metadata.
  commit(board, {
    table = t, player = player, before = not keepsRow and shown, hidden = false, metadata = '', listing = '', cause = 'erasure',
  })
  local layout = board.target.layout
  if layout then
    starts.drop(board, t, player)
    call('HDEL', scopes.keyOf(base, t.id, 'tries'), player)
    call('HDEL', scopes.keyOf(base, t.id, 'claims'), player)
    if isCurrent then call('HDEL', layout.values, player) end
    -- Without a move, nothing else would tell those who watch the player's league.
    if leagues.forget(base, t.id, player, isCurrent) and isCurrent and not shown then boards.announce(board, 'Y') end
  end
  return hadEntry and '1' or ''
end

return writes.run(args, first, writes.SHRINKS, function()
  -- The runs go first, as judging one would bring an entry back.
  if args.layout and isCurrent and runs.erase(first.names.base, player, RUNS_PER_STEP) then return '+' end
  local text = erase(first)
  for _, follower in ipairs(isCurrent and args.followers or {}) do text = text .. erase(follower) end
  return text
end)
