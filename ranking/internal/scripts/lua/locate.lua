local args = ...
local encoding, states = require('encoding'), require('states')

local state = redis.call('HMGET', states.find(args.state), 'revision', 'version')
if not state[1] then return {} end
local keys = encoding.keysOf(args.table, args.players)
for i = 1, #args.players do keys[i] = keys[i] or '' end
return { tonumber(state[2]), keys }
