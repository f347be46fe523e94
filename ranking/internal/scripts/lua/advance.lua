local args = ...
local jobs, window = require('jobs'), require('window')

if window.isMissed(args) then return window.REFUSAL end
local job = jobs.load(args)
-- Whoever ended the job may not have seen this request's first write, so a request stores it again.
if job and job.holder ~= args.holder or not job and not args.isRequest then return { 0 } end
-- A job that was offered again during its last step is due at once.
if args.done then args.leaseMicros = 0 end
if args.done and not (job and job.again) then jobs.remove(args) else jobs.save(args, args.again, args.position) end
return { 1 }
