local args = ...
local int, states = require('int'), require('states')
local call = redis.call

if states.find(args.state) == args.state.marked then
  call('RENAME', args.state.marked, args.state.plain)
  call('HDEL', args.state.plain, 'level')
end
call('PEXPIRE', args.state.plain, int(args.millis))
return {}
