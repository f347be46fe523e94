-- An entry's note is its listing and then its metadata, and is kept in the whole table's hash of metadata.
-- A listing is the scopes of the segments' tables that show the entry, each followed by a tab. JSON has no tab.
local tables = require('tables')
local notes = {}

-- Returns the listing and the metadata.
function notes.split(note)
  if note == '' or string.byte(note) == 123 then return '', note end
  return string.match(note, '^(.*\t)(.*)$')
end

-- Reads many players' notes in one call, before any of them changes, and returns them.
function notes.load(t, players)
  local found, noteOf = tables.metadataOf(t, players), t.noteOf or {}
  for i = 1, #players do noteOf[players[i]] = found[i] or '' end
  t.noteOf = noteOf
  return found
end

function notes.of(t, player)
  if not (t.noteOf and t.noteOf[player]) then notes.load(t, { player }) end
  return t.noteOf[player]
end

-- Completes an edit, and leaves in its metadata what is to be stored, if anything.
function notes.write(edit)
  local earlier = notes.of(edit.table, edit.player)
  local listing, metadata = notes.split(earlier)
  edit.earlierListing, edit.listing = listing, edit.listing or listing
  local note = edit.listing .. (edit.metadata or metadata)
  edit.note, edit.metadata, edit.table.noteOf[edit.player] = note, note ~= earlier and note, note
end

return notes
