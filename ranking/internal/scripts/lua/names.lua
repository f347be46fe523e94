local args = ...
local int = require('int')

local names = redis.call('ZRANGE', args.listing, args.start, args.stop, 'BYLEX', 'LIMIT', '0', int(args.count))
return { names, redis.call('HGETALL', args.withdrawn) }
