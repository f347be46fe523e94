local args = ...
local boards, outbox, window = require('boards'), require('outbox'), require('window')

if window.isMissed(args) then return window.REFUSAL end
local board = boards.open(args.board, '0')
if not board.revision then return { 'ok', '' } end

-- Each of these starts with a delete, which a full Redis never refuses. The event may have been dropped during its try.
local event = outbox.first(board)
if event and outbox.idOf(event) == args.done then
  if args.isGivenUp then outbox.drop(board, event) else outbox.remove(board, event) end
end
-- While tries fail, one report can wait for all of them.
local hasSucceeded = args.done ~= '' and not args.isGivenUp
if hasSucceeded and not outbox.holdsReport(board) or not outbox.first(board) then outbox.report(board, args.period) end
return { 'ok', outbox.first(board) or '' }
