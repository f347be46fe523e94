local args = ...
local leagues, scopes, states, time = require('leagues'), require('scopes'), require('states'), require('time')
local call, base = redis.call, args.base

local state = call('HMGET', states.find(args.state), 'revision', 'version')
if not state[1] then return {} end

local function listingsOf(period, player)
  local isShown = call('HEXISTS', scopes.keyOf(base, period, 'keys'), player)
  return { isShown, call('HGET', isShown == 1 and scopes.keyOf(base, period, 'listings') or args.values, player) }
end

local answers = {}
for i, q in ipairs(args.questions) do
  answers[i] = q.isForSeat and leagues.find(base, args.league, q.period, q.player) or listingsOf(q.period, q.player)
end
return { tonumber(state[1]), tonumber(state[2]), time, answers }
