local args = ...
local int, time, window = require('int'), require('time'), require('window')
local call = redis.call

if window.isMissed(args) then return window.REFUSAL end
local known = call('HMGET', args.registry, '#format', '#clock', args.name)
local format = known[1] or int(args.format)
if (tonumber(format) or math.huge) > args.format then return { format } end

local now = math.max((tonumber(known[2]) or 0) + 1, time)
local location = known[3] or args.tag .. ' ' .. int(now)
call('HSET', args.registry, '#format', format, '#clock', int(now), args.name, location)
for _, listing in ipairs(args.listings) do call('ZADD', listing, '0', args.name) end
return { format, location, now }
