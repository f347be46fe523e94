local args = ...

local last = redis.call('XREVRANGE', args.history, '+', '-', 'COUNT', '1')[1]
if last then redis.pcall('PUBLISH', args.channel, last[2][2]) end
return {}
