package redistest

import "slices"

// MoveSlot hands slot to another master as redis-cli does, a key at a time. It calls midway, if
// not nil, while the slot's keys are split between the two.
func (c *Cluster) MoveSlot(slot int, midway func()) {
	c.t.Helper()
	from, others := c.beginMove(slot)
	to := others[0]
	for keys := from.keysIn(slot, 1); len(keys) > 0; keys = from.keysIn(slot, 1) {
		from.migrate(to, keys)
		if midway != nil {
			midway()
			midway = nil
		}
	}
	for _, node := range slices.Insert(others, 1, from) {
		node.Do("CLUSTER", "SETSLOT", slot, "NODE", to.nodeID())
	}
}

// SplitSlot begins a move of slot, and calls midway when just the chosen keys have left.
// Then it calls the move off, and brings them back.
func (c *Cluster) SplitSlot(slot int, leaves func(key string) bool, midway func()) {
	c.t.Helper()
	const all = 1 << 16
	from, others := c.beginMove(slot)
	to := others[0]
	from.migrate(to, slices.DeleteFunc(from.keysIn(slot, all), func(key string) bool { return !leaves(key) }))
	midway()
	from.Do("CLUSTER", "SETSLOT", slot, "STABLE")
	to.migrate(from, to.keysIn(slot, all))
	to.Do("CLUSTER", "SETSLOT", slot, "STABLE")
}

// beginMove returns the slot's master, and the other masters, of which the first now imports it.
func (c *Cluster) beginMove(slot int) (from *Server, others []*Server) {
	c.t.Helper()
	from = c.Owner(slot)
	others = slices.DeleteFunc(c.running(), func(node *Server) bool {
		return node == from || node.reports("role:master", "INFO", "replication") != nil
	})
	others[0].Do("CLUSTER", "SETSLOT", slot, "IMPORTING", from.nodeID())
	from.Do("CLUSTER", "SETSLOT", slot, "MIGRATING", others[0].nodeID())
	return from, others
}

func (s *Server) keysIn(slot, most int) (keys []string) {
	for _, key := range s.Do("CLUSTER", "GETKEYSINSLOT", slot, most).([]any) {
		keys = append(keys, key.(string))
	}
	return keys
}

func (s *Server) migrate(to *Server, keys []string) {
	if len(keys) == 0 {
		return
	}
	command := []any{"MIGRATE", "127.0.0.1", portOf(to.Addr), "", 0, patience.Milliseconds(), "KEYS"}
	for _, key := range keys {
		command = append(command, key)
	}
	s.Do(command...)
}
