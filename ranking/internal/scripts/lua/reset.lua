local args = ...
local boards, finals, int, writes = require('boards'), require('finals'), require('int'), require('writes')
local resets = require('resets')
local call = redis.call

local board, t = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  if finals.has(board) then return '!Z' end
  local refusal = resets.refusalOf(board, args.seen) or args.seen and args.seen.version < args.current.start and '!P'
  if refusal then return refusal end
  boards.revise(board, 'E')
  if call('EXISTS', args.scopes) == 1 then
    local id = t.id .. ':' .. int(board.version)
    call('RENAME', args.scopes, args.discarded .. ':' .. id)
    call('ZADD', args.discarded, '0', id)
  end
  call('UNLINK', t.order, unpack(args.unlink)) -- the order may be an attached key, which the list never has
  call('ZREM', board.names.index, t.id)
  -- Receipts are named by the count of resets, so raising it forgets them. A follower must not count a score twice.
  if #args.followers == 0 then call('HINCRBY', board.state, 'resets', '1') end
  resets.note(board, board.version)
  t.total = 0
end)
