local args = ...
local int, leagues, scopes, tableKinds = require('int'), require('leagues'), require('scopes'), require('tableKinds')
local call, base = redis.call, args.base
-- One call's work, in rows of a league to settle; and what a table and a period count as.
local room, PER_TABLE, PER_PERIOD = 1000, 4, 10

-- Takes scopes out of an index, and calls drop with each. Returns whether that emptied it.
local function drain(index, drop)
  for _, scope in ipairs(call('ZRANGE', index, '0', int(math.floor(room / PER_TABLE)))) do
    call('ZREM', index, scope) -- first, as a full Redis never refuses a delete
    room = room - PER_TABLE - drop(scope)
    if room <= 0 then return false end
  end
  return true
end

for _, id in ipairs(call('ZRANGE', args.discarded, '0', '0')) do
  local period = string.match(id, '^[^:]+')
  local isEmpty = drain(args.discarded .. ':' .. id, function(scope)
    if not call('ZSCORE', scopes.keyOf(base, period, 'scopes'), scope) then scopes.unlink(base, period .. '/' .. scope) end
    return 0
  end)
  if isEmpty then call('ZREM', args.discarded, id) end
  if call('EXISTS', args.discarded) == 1 then return { 1 } end
end

-- No final period is kept that these terms were of.
for _, terms in ipairs(call('ZRANGEBYSCORE', args.terms, '-inf', '(' .. int(args.before), 'LIMIT', '0', '10')) do
  call('ZREM', args.terms, terms)
end

-- A whole table goes last: until then its keys give the rows of the leagues that are left.
for _, period in ipairs(call('ZRANGEBYSCORE', args.index, '-inf', '(' .. int(args.before), 'LIMIT', '0', int(room))) do
  local isEmpty = drain(scopes.keyOf(base, period, 'scopes'), function(scope)
    local id = period .. '/' .. scope
    local settled = args.league and leagues.settle(base, args.league, id, args.zero) or 0
    scopes.unlink(base, id)
    return settled
  end)
  if not isEmpty then return { 1 } end
  for _, kind in ipairs(tableKinds) do call('UNLINK', scopes.keyOf(base, period, kind)) end
  call('ZREM', args.index, period)
  room = room - PER_PERIOD
  if room <= 0 then return { 1 } end
end
return { 0 }
