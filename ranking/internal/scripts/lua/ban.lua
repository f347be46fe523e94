local args = ...
local boards, commit, entries, int, writes = require('boards'), require('commit'), require('entries'), require('int'), require('writes')
local finals = require('finals')
local call = redis.call

local board, _, now = writes.open(args)
local player, action, bans = args.player, args.action, board.names.bans

-- Not even a new period is announced for this, which on a closed follower would tell of its source's ban.
if action == 'leave' and board.revision == args.revision and finals.has(board) then return { 'ok', board.version, args.table.total, '' } end

local edits, restores = {}, false
local function plan(on, isBanned)
  if finals.has(on) then return end
  local t = on.target.table
  local shown, hidden = entries.keyOf(t, player), call('HGET', t.hidden, player)
  if isBanned and shown then
    edits[#edits + 1] = { board = on, table = t, player = player, before = shown, hidden = shown }
  elseif not isBanned and hidden then
    edits[#edits + 1] = { board = on, table = t, player = player, after = not shown and hidden, hidden = false }
    restores = restores or not shown
  end
end

local isBanned = action == 'set' or action == 'leave' and boards.bans(board, player) or boards.sourceBans(board, player)
plan(board, isBanned)
for _, follower in ipairs(action == 'erase' and {} or args.followers) do plan(follower, isBanned or boards.bans(follower, player)) end

return writes.run(args, board, restores and writes.GROWS or writes.SHRINKS, function()
  local changed = #edits > 0
  if action == 'set' then
    changed = call('HSETNX', bans, player, int(now) .. ' ' .. args.reason) == 1 or changed
    call('ZADD', args.banned, '0', player)
  elseif action ~= 'leave' then
    changed = call('HDEL', bans, player) == 1 or changed
    call('ZREM', args.banned, player)
  end
  for _, edit in ipairs(edits) do commit(edit.board, edit) end
  return changed and '1' or ''
end)
