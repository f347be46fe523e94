local args = ...
local leagues, notes, scopes, states = require('leagues'), require('notes'), require('scopes'), require('states')
local time = require('time')
local call, base = redis.call, args.base

local state = call('HMGET', states.find(args.state), 'revision', 'version')
if not state[1] then return {} end

local function listingsOf(period, player)
  local isShown = call('HEXISTS', scopes.keyOf(base, period, 'keys'), player)
  if isShown == 0 then return { 0, call('HGET', args.values, player) or '' } end
  return { 1, (notes.split(call('HGET', scopes.keyOf(base, period, 'metadata'), player) or '')) }
end

local answers = {}
for i, q in ipairs(args.questions) do
  answers[i] = q.isForSeat and leagues.find(base, args.league, q.period, q.player) or listingsOf(q.period, q.player)
end
return { tonumber(state[1]), tonumber(state[2]), time, answers }
