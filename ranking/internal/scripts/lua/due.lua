local args = ...
local int, time = require('int'), require('time')

local due = {}
for i, leases in ipairs(args.leases) do
  due[i] = redis.call('ZRANGEBYSCORE', leases, '-inf', int(time), 'LIMIT', '0', int(args.count))
end
return due
