package admin

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

const boardsPerProbe = 250

// Erase removes all that the store holds about the player, and returns how many entries this call removed.
func (a *Admin) Erase(ctx context.Context, playerID string) (int, error) {
	e := a.erasure(playerID)
	if err := a.jobs.Run(ctx, jobs.Job{Kind: eraseKind, Subject: playerID, Step: e.step}); err != nil {
		return 0, err
	}
	return int(e.removed.Load()), nil
}

// erasure goes through the boards by name. It probes many at once, and visits those that may hold the player.
// Its subject is the player, and its position a [tour] as JSON.
type erasure struct {
	*Admin
	playerID string
	removed  atomic.Int64
}

type tour struct {
	// After is the last name probed, and IsLast is set if there were no more.
	After  string  `json:"after"`
	IsLast bool    `json:"isLast,omitempty"`
	Visits []visit `json:"visits,omitempty"`
}

func (a *Admin) erasure(playerID string) *erasure { return &erasure{Admin: a, playerID: playerID} }

func (e *erasure) step(ctx context.Context, position string) (_ string, err error) {
	var t tour
	if position == "" {
		err = e.names.Erase(ctx, e.playerID)
	} else if err = json.Unmarshal([]byte(position), &t); err != nil {
		err = records.Damaged(err)
	}
	if err != nil {
		return "", err
	}
	switch {
	case len(t.Visits) > 0:
		err = e.visitSome(ctx, &t)
	case !t.IsLast:
		if err := e.probe(ctx, &t); err != nil {
			return "", err
		}
	default:
		return "", e.finishBans(ctx)
	}
	next, _ := json.Marshal(t) // texts and numbers always encode
	return string(next), err
}

func (e *erasure) probe(ctx context.Context, t *tour) error {
	names, err := e.boards.Names(ctx, t.After, boardsPerProbe)
	if t.IsLast = len(names) < boardsPerProbe; len(names) == 0 {
		return err
	}
	t.After = names[len(names)-1]
	names, err = e.boards.MayHold(ctx, e.playerID, names)
	for _, name := range names {
		t.Visits = append(t.Visits, visit{Board: name})
	}
	return err
}

// visitSome lets the other visits finish if one fails. A board may fail for days, and each new try
// would otherwise take from the others what the player has put there since.
func (e *erasure) visitSome(ctx context.Context, t *tour) error {
	var group errgroup.Group
	for i := range min(len(t.Visits), boards.AtOnce) {
		group.Go(panics.Caught(func() error { return e.advance(ctx, &t.Visits[i]) }))
	}
	err := group.Wait()
	t.Visits = slices.DeleteFunc(t.Visits, func(v visit) bool { return v.done })
	return err
}

// finishBans ends the unfinished jobs whose subjects name the player. By now they have nothing to write.
func (e *erasure) finishBans(ctx context.Context) error {
	subjects, err := e.jobs.Subjects(ctx, banKind)
	for _, subject := range subjects {
		if banning := e.banning(subject); err == nil && banning.playerID == e.playerID {
			err = e.jobs.Run(ctx, banning.job())
		}
	}
	return err
}
