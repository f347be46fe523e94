local args = ...
local jobs, time, window = require('jobs'), require('time'), require('window')

if window.isMissed(args) then return window.REFUSAL end
local job = jobs.load(args)
if not args.isRequest and (not job or job.holder ~= args.holder and jobs.leaseEnd(args) > time) then return { 0 } end

-- What a pass has already covered may have changed before this request came.
local position = job and job.position or ''
local again = position ~= '' and (args.isRequest or job.again)
if job and args.onlySooner then args.leaseMicros = math.min(args.leaseMicros, jobs.leaseEnd(args) - time) end
jobs.save(args, again, position)
return { 1, again and 1 or 0, position }
