-- Redis runs Lua 5.1. KEYS and ARGV are left out: only the Lua that arguments.go writes may read them.
std = 'lua51'
read_globals = { 'redis' }
max_line_length = 140
