local args = ...
local int = require('int')

return { redis.call('ZRANGEBYLEX', args.listing, args.start, '+', 'LIMIT', '0', int(args.count)), redis.call('HGETALL', args.withdrawn) }
