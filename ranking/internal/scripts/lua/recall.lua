local args = ...
local int, spanBytes = require('int'), require('spanBytes')

local last, messages, bytes = args.after, {}, 0
while bytes < spanBytes do
  local entry = redis.call('XRANGE', args.history, int(last + 1), int(args.upTo), 'COUNT', '1')[1]
  if not entry then break end
  last, messages[#messages + 1] = tonumber(string.sub(entry[1], 1, -3)), entry[2][2]
  bytes = bytes + #entry[2][2]
end
return messages
