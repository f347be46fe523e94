local args = ...
local boards, writes = require('boards'), require('writes')
local call = redis.call

local board, t = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  call('UNLINK', t.order, unpack(args.unlink)) -- the order may be an attached key, which the list never has
  call('ZREM', board.names.index, t.id)
  -- Receipts are named by the count of resets, so raising it forgets them.
  call('HINCRBY', board.state, 'resets', '1')
  t.total = 0
  boards.revise(board, 'E')
end)
