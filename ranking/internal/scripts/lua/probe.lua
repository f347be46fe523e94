local args = ...
local int, mentions, receipts, states = require('int'), require('mentions'), require('receipts'), require('states')
local time, window = require('time'), require('window')
local call = redis.call
local VISIT = { 1 }

if window.isMissed(args) then return window.REFUSAL end
local stateKey = states.find(args.state)
local state = call('HMGET', stateKey, 'revision', 'version', 'level', 'settings')
-- A deletion that was interrupted may have left entries behind.
if not state[1] or state[3] and tonumber(state[3]) > args.level then return VISIT end
call('HDEL', stateKey, 'erasedAt') -- first, as a full Redis never refuses a delete
call('HSET', stateKey, 'erasedAt', int(time))

-- An attached set is not among the keys that this script was given.
if string.find(state[4], '"redisKey"', 1, true) or call('ZSCORE', args.compositeOrder, args.player) then return VISIT end
if call('EXISTS', args.discarded, args.outbox) > 0 then return VISIT end
for _, hash in ipairs(args.byPlayer) do
  if call('HEXISTS', hash, args.player) == 1 then return VISIT end
end
if receipts.hasAny(args.base, args.owner) or mentions(args.history, args.player, 0, tonumber(state[2])) > 0 then return VISIT end
local tableIds = call('ZRANGE', args.index, '0', int(args.maxTables))
return #tableIds > args.maxTables and VISIT or { 0, tableIds }
