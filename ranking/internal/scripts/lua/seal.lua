local args = ...
local boards, events, int, scopes = require('boards'), require('events'), require('int'), require('scopes')
local states, writes = require('states'), require('writes')
local call = redis.call

local board, t, now = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  if now < args.notBefore then return '!E' end
  local key, at = scopes.keyOf(board.names.base, t.id, 'final'), math.min(args.finalAt, now)
  if not args.layout then
    board.state = states.setLevel(board.names.state, args.level)
    boards.revise(board, 'S')
  end
  if args.isInTurn then call('HSET', board.state, 'sealed', t.id) end
  if call('EXISTS', key) == 1 then return end
  call('SET', key, int(at) .. ' ' .. args.tiers)
  call('ZADD', board.names.index, int(t.period), t.id)
  if args.layout and args.layout.events and not args.isQuiet then events.announceFinal(board, at) end
end)
