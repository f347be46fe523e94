-- Looks through some of a history, after one version and up to another, for a message that may name the player.
-- Returns the version at which it stopped, or 0 at the end; and that message if it found one.
local int = require('int')
local STEP_BYTES, MESSAGES_AT_ONCE = 65536, 8

return function(history, player, after, upTo)
  local name, bytes = ' ' .. player .. '\n', 0
  while bytes < STEP_BYTES do
    local found = redis.call('XRANGE', history, int(after + 1), int(upTo), 'COUNT', int(MESSAGES_AT_ONCE))
    for _, entry in ipairs(found) do
      local message = entry[2][2]
      after, bytes = tonumber(string.sub(entry[1], 1, -3)), bytes + #message
      if string.find(message, name, 1, true) then return after, message end
    end
    if #found < MESSAGES_AT_ONCE then return 0 end
  end
  return after
end
