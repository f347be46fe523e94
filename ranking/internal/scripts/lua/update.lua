local args = ...
local boards, finals, int, states, writes = require('boards'), require('finals'), require('int'), require('states'), require('writes')
local resets = require('resets')
local call = redis.call

local function store(board, settings)
  resets.last(board)
  board.state = states.setLevel(board.names.state, args.level)
  call('HSET', board.state, 'settings', settings)
  boards.revise(board, 'S')
end

local board, _, now = writes.open(args)
return writes.run(args, board, args.grows, function()
  if args.movesEnd and finals.has(board) then return '!Z' end
  store(board, args.settings)
  for n, settings in ipairs(args.followersSettings) do store(args.followers[n], settings) end
  if args.keptFrom then call('HSET', board.state, 'keptFrom', int(args.keptFrom)) end
  if args.passedEnd and now >= args.passedEnd then call('HSET', board.state, 'ended', int(args.passedEnd)) end
  if args.changesTerms then call('HSET', board.state, 'termsSince', int(now)) end
  local past = args.pastTerms
  if past then
    call('ZADD', past.key, int(past.through), past.text)
    call('HSET', board.state, 'finalThrough', int(past.through))
  end
end)
