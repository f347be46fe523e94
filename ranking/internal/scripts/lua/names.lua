local args = ...
local int = require('int')

return { redis.call('ZRANGE', args.listing, args.start, '+', 'BYLEX', 'LIMIT', '0', int(args.count)), redis.call('HGETALL', args.withdrawn) }
