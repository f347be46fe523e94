local args = ...
local int, states = require('int'), require('states')
local call = redis.call

local state = states.find(args.state)
local stored = call('HMGET', state, 'revision', 'settings')
if not stored[1] then return {} end
call('HDEL', state, 'revision') -- first, as a full Redis never refuses a delete
call('HSET', state, 'revision', stored[1] == int(args.seen) and int(args.revision) or stored[1])
return { stored[2] }
