local args = ...
local states, time = require('states'), require('time')
local call = redis.call
local UNKNOWN_PERIOD = '-9000000000' -- see docs/clocks.md

-- Every write announces its period, so the current one has entries only if it is the last that was announced.
local function sighting(board)
  local state = call('HMGET', states.find(board.state), 'period', 'version', 'settings')
  local period, settings = state[1], state[3]
  if not settings then return {} end
  -- An attached set is not among the keys that this script was given.
  if period == UNKNOWN_PERIOD or string.find(settings, '"redisKey"', 1, true) then return { tonumber(state[2]) } end
  if call('HEXISTS', board.base .. period .. ':keys', args.player) == 1 or call('ZSCORE', board.compositeOrder, args.player) then
    return { tonumber(state[2]), tonumber(period) }
  end
  return {}
end

local sightings = {}
for i, board in ipairs(args.boards) do sightings[i] = sighting(board) end
return { time, sightings }
