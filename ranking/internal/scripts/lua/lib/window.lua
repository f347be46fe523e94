-- Keeps a script from acting on a clock that its caller's disagrees with.
local time = require('time')
local window = {}

window.REFUSAL = { 'clock', time }

function window.isMissed(args) return time < args.earliest or time > args.latest end

return window
