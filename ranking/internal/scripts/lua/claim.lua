local args = ...
local boards, entries, int = require('boards'), require('entries'), require('int')
local scopes, writes = require('scopes'), require('writes')
local call, player = redis.call, args.player

local board, t, now = writes.open(args)
local claims = scopes.keyOf(board.names.base, t.id, 'claims')
return writes.run(args, board, writes.GROWS, function()
  if boards.excludes(board, player) then return '!B' end
  if not entries.keyOf(t, player) then return '!N' end
  call('HSETNX', claims, player, int(now) .. ' ' .. args.digest)
  return call('HGET', claims, player)
end)
