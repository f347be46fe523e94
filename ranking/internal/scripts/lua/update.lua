local args = ...
local boards, states, writes = require('boards'), require('states'), require('writes')

local function store(board, settings)
  board.state = states.setLevel(board.names.state, args.level)
  redis.call('HSET', board.state, 'settings', settings)
  boards.revise(board, 'S')
end

local board = writes.open(args)
return writes.run(args, board, args.grows, function()
  store(board, args.settings)
  for n, settings in ipairs(args.followersSettings) do store(args.followers[n], settings) end
end)
