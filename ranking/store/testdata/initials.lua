-- A projection for tests: each entry also stands in the table of the players whose ids start with the same letter.
local entries, scoped = require('entries'), require('scopes')

return function(board, edit)
  if edit.player == 'refused' and edit.after then return nil, 'O' end
  local t = scoped(board, edit.table, 'initial ' .. string.sub(edit.player, 1, 1))
  local before = entries.keyOf(t, edit.player)
  return function(apply)
    apply(board, { table = t, player = edit.player, before = before, after = edit.after, hidden = edit.hidden, metadata = edit.metadata })
  end
end
