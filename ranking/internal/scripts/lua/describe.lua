local args = ...
local states, time = require('states'), require('time')

local state = redis.call('HMGET', states.find(args.state), 'revision', 'version', 'resets', 'settings', 'level', 'deletedBy', 'source')
local function number(i, default) return state[i] and tonumber(state[i]) or default end
return {
  number(1, 0), number(2, 0), time, number(3, 0), state[4] or '', number(5, 1), state[6] and 1 or 0,
  state[7] or '', redis.call('HGETALL', args.followers),
}
