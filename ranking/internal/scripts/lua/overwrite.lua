local args = ...

redis.call('DEL', args.key) -- first, as a full Redis never refuses a delete
redis.call('SET', args.key, args.value)
return {}
