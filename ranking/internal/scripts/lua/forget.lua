local args = ...
local boards, writes = require('boards'), require('writes')

local board = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  redis.call('UNLINK', board.names.history)
  boards.announce(board, 'Y')
end)
