package boards

// isSharded reports whether a write's messages, the followers' too, need not leave the board's shard of a cluster.
func (r *Rules) isSharded() bool {
	audience := r.Board.registry.Audience
	for _, follower := range r.followers {
		if !audience.IsSharded(follower.Board.Keys.Channel) {
			return false
		}
	}
	return audience.IsSharded(r.Board.Keys.Channel)
}

// tellAudience follows each write, also one whose reply was lost.
func (r *Rules) tellAudience(wasSharded bool) {
	audience := r.Board.registry.Audience
	audience.Wrote(&r.Board.opened, wasSharded)
	for _, follower := range r.followers {
		audience.Wrote(&follower.Board.opened, wasSharded)
	}
}
