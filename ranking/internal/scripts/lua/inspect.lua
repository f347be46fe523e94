local args = ...
local int = require('int')

local failures = {}
for i, command in ipairs(args.commands) do
  local reply = redis.pcall(unpack(command))
  failures[i] = type(reply) == 'table' and reply.err or ''
  redis.pcall('UNLINK', args.scratch)
end
return { int(args.number), failures }
