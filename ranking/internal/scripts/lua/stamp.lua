local args = ...
local time = require('time')

local stamp = time
for _, earlier in ipairs(redis.call('HVALS', args.stamps)) do stamp = math.max(stamp, tonumber(earlier) + 1) end
return { stamp, time }
