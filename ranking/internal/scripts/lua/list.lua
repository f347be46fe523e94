local args = ...

if redis.call('HEXISTS', args.registry, args.name) == 1 then
  for _, listing in ipairs(args.listings) do redis.call('ZADD', listing, '0', args.name) end
end
return {}
