local args = ...
local commit, encoding, entries, writes = require('commit'), require('encoding'), require('entries'), require('writes')
local finals, starts = require('finals'), require('starts')

local board, t = writes.open(args)
return writes.run(args, board, writes.SHRINKS, function()
  if finals.has(board) then return '!Z' end
  local shown = entries.keyOf(t, args.player)
  local key = shown or redis.call('HGET', t.hidden, args.player)
  if key and args.ifAchievedAt and encoding.timeOf(key) ~= args.ifAchievedAt then return '' end
  if key or not args.ifAchievedAt then starts.drop(board, t, args.player) end
  -- Also without a key: another program may have taken the entry out of an attached set, and left its metadata.
  commit(board, { table = t, player = args.player, before = shown, hidden = false, metadata = '', listing = '' })
  return key or ''
end)
