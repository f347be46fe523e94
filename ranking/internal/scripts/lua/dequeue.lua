local args = ...
local boards, outbox, window = require('boards'), require('outbox'), require('window')

if window.isMissed(args) then return window.REFUSAL end
local board = boards.open(args.board, '0')
local event = board.revision and outbox.first(board)
if event and outbox.idOf(event) == args.done then
  -- Either starts with a delete, which a full Redis never refuses. While tries fail, one report can wait for all of them.
  if args.isGivenUp then outbox.drop(board, event) else outbox.remove(board, event) end
  if not args.isGivenUp or not outbox.first(board) then outbox.report(board, args.period) end
  event = outbox.first(board)
end
return { 'ok', event or '' }
