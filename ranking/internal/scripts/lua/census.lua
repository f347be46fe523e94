local args = ...
local int, scopes, states = require('int'), require('scopes'), require('states')
local call = redis.call

if call('HEXISTS', states.find(args.state), 'revision') == 0 then return {} end
local index = scopes.keyOf(args.base, args.period, 'scopes')
local found, sizes = call('ZRANGE', index, '(' .. args.after, '(' .. args.before, 'BYLEX', 'LIMIT', '0', int(args.count)), {}
for i, scope in ipairs(found) do sizes[i] = call('ZCARD', scopes.keyOf(args.base, args.period .. '/' .. scope, 'order')) end
return { found, sizes }
