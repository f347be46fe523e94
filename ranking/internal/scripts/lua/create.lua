local args = ...
local int, states, time = require('int'), require('states'), require('time')
local call = redis.call
local MAX_LEAD_MICROS = 300000000 -- the tolerance of package clock

local state = states.find(args.state)
local known = call('HMGET', state, 'deletedBy', 'settings')
if known[1] then return { 'deleted' } end
if known[2] then
  call('HSET', state, 'settings', known[2]) -- WAIT counts only what its own connection wrote
  return { 'ok', known[2] }
end
local owner = args.owner and call('GET', args.owner)
if owner then return { 'owned', owner } end
local source = args.source
if source then
  local stored = call('HMGET', states.find(source.state), 'revision', 'version')
  if stored[1] ~= int(source.seen) then return { 'stale' } end
  if args.version > math.max(tonumber(stored[2]), time) + MAX_LEAD_MICROS then return { 'ahead' } end
end

call('HSET', state, 'settings', args.settings, 'revision', '1', 'resets', '0', 'version', int(args.version), 'period', int(args.period))
state = states.setLevel(args.state, args.level)
if args.level > 1 then call('HSET', state, 'termsSince', int(args.version)) end
if source then
  call('HSET', state, 'source', source.location)
  call('HSET', source.followers, args.name, args.location)
  call('HSET', states.setLevel(source.state, args.level), 'revision', int(source.revision))
end
if args.owner then call('SET', args.owner, args.name) end
return { 'ok', args.settings }
