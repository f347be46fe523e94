local args = ...

redis.call('UNLINK', unpack(args.unlink))
redis.call('ZREM', args.index, unpack(args.tables))
return {}
