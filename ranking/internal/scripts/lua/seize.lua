local args = ...
local int, time = require('int'), require('time')
local call = redis.call

local known = call('HMGET', args.registry, '#format', '#copy')
local holder, leaseEnd = string.match(known[2] or '', '^(%S+) (%d+)$')
if holder and holder ~= args.token and tonumber(leaseEnd) > time then return { 'held', known[2] } end
if known[1] ~= args.unfinished then
  local fields = call('HGETALL', args.registry)
  for i = 1, #fields, 2 do
    if string.sub(fields[i], 1, 1) ~= '#' then return { 'board', fields[i] } end
  end
end

call('HDEL', args.registry, '#copy') -- first, so that a Redis that the last copy filled can be cleared
call('HSET', args.registry, '#copy', args.token .. ' ' .. int(time + args.leaseMicros))
if args.marks then call('HSET', args.registry, '#format', args.unfinished) end
return { 'ok' }
