local args = ...
local receipts, writes = require('receipts'), require('writes')

local board = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function() return receipts.dropOwners(board, args.owner) and '1' or '' end)
