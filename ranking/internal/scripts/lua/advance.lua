local args = ...
local jobs = require('jobs')

local job = jobs.load(args)
if not job or job.holder ~= args.holder then return { 0 } end
if args.done then jobs.remove(args) else jobs.save(args, args.again, args.position) end
return { 1 }
