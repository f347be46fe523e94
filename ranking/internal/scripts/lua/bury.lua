local args = ...
local boards, int, states, window = require('boards'), require('int'), require('states'), require('window')
local resets = require('resets')
local call = redis.call

if window.isMissed(args) then return window.REFUSAL end
local board = boards.open(args.board, '0')
if board.revision and board.revision ~= int(args.revision) then return { 0, 0 } end
local refusal = board.revision and resets.refusalOf(board, args.seen)
if refusal then return { 0, 0, refusal } end

call('HDEL', board.state, 'revision') -- first, as a full Redis never refuses a delete
if board.revision then
  if args.owner then call('DEL', args.owner) end
  if args.source then
    call('HDEL', args.source.followers, args.name)
    call('HSET', states.find(args.source.state), 'revision', int(args.source.revision))
  end
  boards.announce(board, 'D')
  boards.publish(board, '0')
end
call('UNLINK', unpack(args.unlink))
local deletedBy = call('HGET', board.state, 'deletedBy') or board.revision and args.token or 'nobody'
call('HSET', board.state, 'deletedBy', deletedBy)
return { 1, deletedBy == args.token and 1 or 0 }
