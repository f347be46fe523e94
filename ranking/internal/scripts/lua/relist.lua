local args = ...
local call = redis.call

if call('HGET', args.withdrawn, args.name) ~= args.ticket then return {} end
call('HDEL', args.withdrawn, args.name)
if call('HEXISTS', args.registry, args.name) == 1 then
  for _, listing in ipairs(args.listings) do call('ZADD', listing, '0', args.name) end
end
return {}
