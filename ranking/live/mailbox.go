package live

import "time"

// mailbox sends states to one subscriber. It holds at most one, which a newer state replaces.
type mailbox[T any] struct {
	subscription *Subscription[T]
	c            chan T
	throttle     time.Duration
	timing
}

func newMailbox[T any](throttle time.Duration) mailbox[T] {
	c := make(chan T, 1)
	return mailbox[T]{subscription: &Subscription[T]{C: c}, c: c, throttle: throttle}
}

// withdraw takes back a state that the subscriber has not received.
func (m *mailbox[T]) withdraw() (state T, ok bool) {
	select {
	case state = <-m.c:
		return state, true
	default:
		return state, false
	}
}

// send must follow withdraw, and so never blocks.
func (m *mailbox[T]) send(state T, now time.Time) {
	m.c <- state
	m.nextAt = now.Add(m.throttle)
}

func (m *mailbox[T]) end(reason error) {
	m.subscription.err = reason
	close(m.c)
}
