-- A job is stored as "holder again position", and its lease as the time at which it runs out.
local int, time = require('int'), require('time')
local call, sub = redis.call, string.sub
local jobs = {}

-- Returns nothing if there is no such job.
function jobs.load(holding)
  local stored = call('HGET', holding.progress, holding.subject)
  if not stored then return nil end
  local split = string.find(stored, ' ', 1, true)
  return { holder = sub(stored, 1, split - 1), again = sub(stored, split + 1, split + 1) == '1', position = sub(stored, split + 3) }
end

function jobs.leaseEnd(holding) return tonumber(call('ZSCORE', holding.leases, holding.subject)) end

function jobs.remove(holding)
  call('ZREM', holding.leases, holding.subject)
  call('HDEL', holding.progress, holding.subject)
end

function jobs.save(holding, again, position)
  jobs.remove(holding) -- A full Redis can refuse only a script's first write, and jobs are how it is emptied.
  call('HSET', holding.progress, holding.subject, holding.holder .. (again and ' 1 ' or ' 0 ') .. position)
  call('ZADD', holding.leases, int(time + holding.leaseMicros), holding.subject)
end

return jobs
