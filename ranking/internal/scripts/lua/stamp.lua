local args = ...
local time = require('time')

local reply = { time }
for i, key in ipairs(args.stamps) do
  local stamp = time
  for _, earlier in ipairs(redis.call('HVALS', key)) do stamp = math.max(stamp, tonumber(earlier) + 1) end
  reply[i + 1] = stamp
end
return reply
