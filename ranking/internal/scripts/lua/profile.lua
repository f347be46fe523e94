-- A profile is its name as JSON, a line break, and its metadata; either may be empty.
local args = ...
local call, sub = redis.call, string.sub

local profile = call('GET', args.key) or '\n'
local split = string.find(profile, '\n', 1, true)
profile = (args.name or sub(profile, 1, split - 1)) .. '\n' .. (args.metadata or sub(profile, split + 1))
if profile == '\n' then call('DEL', args.key) else call('SET', args.key, profile) end
return { profile }
