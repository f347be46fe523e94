local args = ...
local jobs, time, window = require('jobs'), require('time'), require('window')

if window.isMissed(args) then return window.REFUSAL end
local job = jobs.load(args)
local holding = { leases = args.leases, progress = args.progress, subject = args.subject, holder = 'nobody', leaseMicros = 0 }
if job then holding.holder, holding.leaseMicros = job.holder, jobs.leaseEnd(args) - time end
jobs.save(holding, job, job and job.position or '')
return { 1 }
