local args = ...
local encoding, states, tables = require('encoding'), require('states'), require('tables')

local state = redis.call('HMGET', states.find(args.state), 'revision', 'version')
if not state[1] then return {} end
local t = args.scope and tables.openToRead(args.table, args.scope) or args.table
local keys = encoding.keysOf(t, args.players)
for i, player in ipairs(args.players) do
  keys[i] = keys[i] and (not args.scope or encoding.positionOf(t, keys[i], player)) and keys[i] or ''
end
return { tonumber(state[2]), keys }
