local args = ...
local states = require('states')
local call = redis.call
local UNKNOWN_PERIOD = '-9000000000' -- see docs/clocks.md

-- Every write announces its period, so the current one has entries only if it is the last that was announced.
local function mayList(board)
  local state = call('HMGET', states.find(board.state), 'period', 'settings')
  local period, settings = state[1], state[2]
  if not settings then return false end
  -- An attached set is not among the keys that this script was given.
  if period == UNKNOWN_PERIOD or string.find(settings, '"redisKey"', 1, true) then return true end
  return call('HEXISTS', board.base .. period .. ':keys', args.player) == 1 or call('ZSCORE', board.compositeOrder, args.player)
end

local found = {}
for i, board in ipairs(args.boards) do found[i] = mayList(board) and 1 or 0 end
return found
