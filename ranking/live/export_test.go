package live

// SetBudget makes a hub that has no subscribers yet send that many states a second, whether or not writes compete.
func (h *Hub) SetBudget(perSecond float64) { h.budget = newBudget(perSecond, perSecond) }
