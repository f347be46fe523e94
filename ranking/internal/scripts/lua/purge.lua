local args = ...
local outbox, writes = require('outbox'), require('writes')
local PER_STEP = 200

local board = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  local waiting, hasDropped = outbox.after(board, args.after, PER_STEP), false
  for _, event in ipairs(waiting) do
    if outbox.names(event, args.player) then
      outbox.drop(board, event)
      hasDropped = true
    end
  end
  local rules = args.layout and args.layout.events
  if hasDropped then outbox.report(board, args.current.index, rules and rules.span) end
  return #waiting == PER_STEP and outbox.idOf(waiting[PER_STEP])
end)
