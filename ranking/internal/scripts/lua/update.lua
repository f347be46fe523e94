local args = ...
local boards, states, writes = require('boards'), require('states'), require('writes')

local board = writes.open(args)
return writes.run(args, board, args.grows, function()
  board.state = states.setLevel(board.names.state, args.level)
  redis.call('HSET', board.state, 'settings', args.settings)
  boards.revise(board, 'S')
end)
