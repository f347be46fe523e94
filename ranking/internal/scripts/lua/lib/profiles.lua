-- Profiles that travel with a reply, which saves the caller a second round trip. It reads for itself any that do not come.
local profiles = {}

-- A profile may be kilobytes long, so one call carries only so many.
local room = 500

-- Takes a profile's key with a line break for the id. Returns the players' profiles with zero bytes between them, or ''.
function profiles.of(template, players)
  if template == '' or #players == 0 or #players > room then return '' end
  local names, before, after = {}, string.match(template, '^(.*)\n(.*)$')
  for i = 1, #players do names[i] = before .. players[i] .. after end
  -- These keys are not declared, so a proxy in front of several nodes may refuse them.
  local stored = redis.pcall('MGET', unpack(names))
  if stored.err then return '' end
  for i = 1, #players do stored[i] = stored[i] or '\n' end
  room = room - #players
  return table.concat(stored, '\0')
end

return profiles
