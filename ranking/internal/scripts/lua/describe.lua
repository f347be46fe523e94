local args = ...
local states, time = require('states'), require('time')
local NONE = -2 ^ 53 -- before every period

local state = redis.call('HMGET', states.find(args.state), 'revision', 'version', 'resets', 'settings', 'level', 'deletedBy', 'source',
  'termsSince', 'keptFrom', 'finalThrough', 'sealed')
local function number(i, default) return state[i] and tonumber(state[i]) or default end
return {
  number(1, 0), number(2, 0), time, number(3, 0), state[4] or '', number(5, 1), state[6] and 1 or 0,
  state[7] or '', redis.call('HGETALL', args.followers), number(8, 0), number(9, NONE), number(10, NONE), number(11, NONE),
}
