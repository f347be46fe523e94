local args = ...
local int = require('int')
-- Steps are small, as each subscriber that catches up holds one.
local STEP_BYTES = 16384

local last, messages, bytes = args.after, {}, 0
while bytes < STEP_BYTES do
  local entry = redis.call('XRANGE', args.history, int(last + 1), int(args.upTo), 'COUNT', '1')[1]
  if not entry then break end
  last, messages[#messages + 1] = tonumber(string.sub(entry[1], 1, -3)), entry[2][2]
  bytes = bytes + #entry[2][2]
end
return messages
