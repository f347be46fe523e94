local args = ...
local reassign, segments, writes = require('reassign'), require('segments'), require('writes')

local source = writes.open(args)
return writes.run(args, source, args.grows, function()
  local earlier = redis.call('HGET', args.layout.values, args.player) or ''
  local listing = segments.assign(source, args.player, earlier, args.values)
  reassign(source, args.player, listing)
  for _, follower in ipairs(args.followers) do reassign(follower, args.player, listing) end
end)
