local args = ...
local int = require('int')
local call = redis.call

local known = call('HMGET', args.registry, '#clock', args.name)
if known[2] == args.location then
  for _, listing in ipairs(args.listings) do call('ZREM', listing, args.name) end
  call('HDEL', args.registry, args.name)
  call('HSET', args.registry, '#clock', int(math.max(tonumber(known[1]) or 0, args.lastVersion)))
end
return {}
