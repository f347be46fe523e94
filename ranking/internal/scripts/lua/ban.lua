local args = ...
local commit, entries, int, writes = require('commit'), require('entries'), require('int'), require('writes')
local call = redis.call

local board, t, now = writes.open(args)
local player, action, bans = args.player, args.action, board.names.bans
local shown, hidden = entries.keyOf(t, player), call('HGET', t.hidden, player)
local isBanned = action == 'set' or action == 'leave' and call('HEXISTS', bans, player) == 1
local restored = not isBanned and not shown and hidden

return writes.run(args, board, restored and writes.GROWS or writes.SHRINKS, function()
  local changed = false
  if action == 'set' then
    changed = call('HSETNX', bans, player, int(now) .. ' ' .. args.reason) == 1
    call('ZADD', args.banned, '0', player)
  elseif action == 'lift' then
    changed = call('HDEL', bans, player) == 1
    call('ZREM', args.banned, player)
  end

  if isBanned and shown then
    commit(board, { table = t, player = player, before = shown, hidden = shown })
  elseif not isBanned and hidden then
    commit(board, { table = t, player = player, after = restored, hidden = false })
  elseif not changed then
    return ''
  end
  return '1'
end)
