local args = ...
local int, time = require('int'), require('time')
local call = redis.call

if string.match(call('HGET', args.registry, '#copy') or '', '^%S+') ~= args.token then return {} end
call('HDEL', args.registry, '#copy') -- first, as a full Redis never refuses a delete
if args.leaseMicros > 0 then call('HSET', args.registry, '#copy', args.token .. ' ' .. int(time + args.leaseMicros)) end
for _, name in ipairs(args.drop) do call('HDEL', args.registry, name) end
for _, field in ipairs(args.set) do call('HSET', args.registry, field.name, field.value) end
return { 'ok' }
