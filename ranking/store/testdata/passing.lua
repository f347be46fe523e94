-- A projection for tests: it puts each player into a table and takes them out again, all in one script.
local scoped = require('scopes')

return function(board, edit)
  local t = scoped(board, edit.table, 'passing')
  return function(apply)
    apply(board, { table = t, player = edit.player, after = edit.after })
    apply(board, { table = t, player = edit.player, before = edit.after })
  end
end
