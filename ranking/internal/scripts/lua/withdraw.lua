local args = ...
local int = require('int')
local call = redis.call

local tickets = {}
for _, board in ipairs(args.boards) do
  local removed = 0
  if call('HGET', args.registry, board.name) == board.location then
    for _, listing in ipairs(board.listings) do removed = removed + call('ZREM', listing, board.name) end
  end
  if removed > 0 then
    local ticket = int(call('HINCRBY', args.registry, '#withdrawals', '1'))
    call('HSET', args.withdrawn, board.name, ticket)
    tickets[#tickets + 1] = board.name
    tickets[#tickets + 1] = ticket
  end
end
return tickets
