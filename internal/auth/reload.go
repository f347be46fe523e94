package auth

import "context"

// Grant is what a credential was found to stand for. A connection keeps it, to learn when its key is withdrawn.
type Grant struct {
	Caller
	// term is nil unless the credential is a key.
	term *term
}

// A term lasts while a key is in force and unchanged. A Grant gets it from the same lookup as its Caller,
// so no reload can fall between the two unnoticed.
type term struct {
	ctx context.Context
	end context.CancelFunc
}

func newTerm() *term {
	ctx, end := context.WithCancel(context.Background())
	return &term{ctx, end}
}

// Withdrawn reports whether a reload has removed or changed the key.
func (g Grant) Withdrawn() bool { return g.term != nil && g.term.ctx.Err() != nil }

// OnWithdrawal calls f when the key is withdrawn, or at once if it has been, as [context.AfterFunc] does.
func (g Grant) OnWithdrawal(f func()) (stop func() bool) {
	if g.term == nil {
		return func() bool { return false }
	}
	return context.AfterFunc(g.term.ctx, f)
}

// Reload reads the keys file again, and withdraws the keys that are gone or changed. After an error the old keys stay.
// It returns the number of keys now in the file, and the names of those withdrawn.
func (a *Authenticator) Reload() (inFile int, withdrawn []string, _ error) {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	keys, err := withKeysFile(a.flagKeys, a.keysFile)
	if err != nil {
		return 0, nil, err
	}
	var ended []*term
	for _, old := range (*a.keys.Load())[len(a.flagKeys):] {
		if key := keys.find(old.digest); key != nil && key.Caller == old.Caller {
			key.term = old.term
		} else {
			ended, withdrawn = append(ended, old.term), append(withdrawn, old.KeyName)
		}
	}
	// The new keys come first, so that a client that is cut off finds them when it connects again.
	a.keys.Store(&keys)
	for _, term := range ended {
		term.end()
	}
	return len(keys) - len(a.flagKeys), withdrawn, nil
}
