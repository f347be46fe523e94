local args = ...
local mentions = require('mentions')

local stoppedAt, message = mentions(args.history, args.player, args.after, args.upTo)
return { stoppedAt, message or '' }
