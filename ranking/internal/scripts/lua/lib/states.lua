-- Where a board's state is. A board above level 1 is marked: its state has moved, and the plain key holds
-- a string. A server that knows no levels reads that as a hash before it changes the board, and so fails.
local call = redis.call
local states = {}

function states.find(state)
  return call('EXISTS', state.marked) == 1 and state.marked or state.plain
end

-- A level never falls, as what a feature stored may outlast its setting. Returns the key that holds the state from now on.
function states.setLevel(state, level)
  local key = states.find(state)
  if level == 1 then return key end
  if key == state.plain then
    call('RENAME', state.plain, state.marked)
    call('SET', state.plain, 'This leaderboard needs a newer Tiebreak.')
  end
  call('HSET', state.marked, 'level', string.format('%d', math.max(level, tonumber(call('HGET', state.marked, 'level') or '1'))))
  return state.marked
end

return states
