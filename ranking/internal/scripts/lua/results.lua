local args = ...
local encoding, int, scopes, states = require('encoding'), require('int'), require('scopes'), require('states')
local tables, time = require('tables'), require('time')
local call, base, player = redis.call, args.base, args.player

local state = call('HMGET', states.find(args.state), 'revision', 'version')
if not state[1] then return {} end

local function standingIn(period)
  local key, scope = call('HGET', scopes.keyOf(base, period, 'keys'), player), ''
  if key and args.hasLeagues then scope = call('HGET', scopes.keyOf(base, period, 'seats'), player) end
  if not key or not scope then return {} end
  local id = scope == '' and period or period .. '/' .. scope
  local t = { order = scopes.keyOf(base, id, 'order'), groups = scopes.keyOf(base, id, 'groups'), style = args.style }
  local position = encoding.positionOf(t, key, player)
  if not position then return {} end -- the league has been swept
  local rank, shared = tables.ranksAt(t, position, key)
  local function held(kind) return call('HGET', scopes.keyOf(base, period, kind), player) or '' end
  return { key, scope, position, rank, shared, call('ZCARD', t.order), held('listings') .. held('metadata'), held('claims') }
end

-- Tiers can be long, and are mostly those of the period before.
local last
local function unlessRepeated(text)
  local isRepeat = text == last
  last = text
  return isRepeat and '=' or text
end

local answers, isBanned = {}, 0
for i, period in ipairs(args.periods) do
  local seal = call('GET', scopes.keyOf(base, int(period), 'final'))
  local split = seal and string.find(seal, ' ', 1, true)
  local terms = seal and string.sub(seal, split + 1) or call('ZRANGEBYSCORE', args.terms, int(period), '+inf', 'LIMIT', '0', '1')[1]
  local sealedAt = seal and string.sub(seal, 1, split - 1) or ''
  answers[i] = { sealedAt, terms and unlessRepeated(terms) or '', player and standingIn(int(period)) or {} }
end
for _, bans in ipairs(player and args.bans or {}) do isBanned = math.max(isBanned, call('HEXISTS', bans, player)) end
return { tonumber(state[1]), tonumber(state[2]), time, isBanned, answers }
