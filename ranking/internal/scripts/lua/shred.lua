local args = ...
local receipts, window = require('receipts'), require('window')

if window.isMissed(args) then return window.REFUSAL end
return { receipts.dropAll(args.board.base) and 1 or 0 }
