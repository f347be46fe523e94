// Package batch sends concurrent calls to Redis together.
package batch

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

const (
	maxQueuedBatches = 1000
	// maxQueueWait is how long a batch may have waited and still be tried after the one before it failed.
	maxQueueWait = 1500 * time.Millisecond
	// maxBatchRows keeps one call from holding Redis for long.
	maxBatchRows = 2000
	// Lanes is how many calls can be in flight, so that Redis has work while a reply is being handled.
	Lanes = 3
	// laneItems is how many items are worth a call beside one that is already in flight.
	laneItems = 12
)

// ErrOverloaded is the error of an item that finds no room.
var ErrOverloaded = ranking.Errorf(ranking.Unavailable, "too many requests are waiting for the store")

// Queue sends items to Redis in batches. An item joins only a batch that has not started,
// so it sees every write acknowledged before it came. When idle it adds no wait.
type Queue[T any] struct {
	// Name is what traces call its batches.
	Name     string
	MaxItems int
	// Run sends one batch. If it panics, that batch fails and the next goes on.
	Run func(lane int, items []T) error

	mu      sync.Mutex
	waiting []*Batch[T]
	running [Lanes]bool
}

// Batch is the items that travel together.
type Batch[T any] struct {
	name     string
	items    []T
	rows     int
	queuedAt time.Time
	// continues is set if a list runs on from that batch into this one, which so takes the same lane.
	continues *Batch[T]
	done      chan struct{}
	err       error
}

// Add queues an item that asks for that many rows.
func (q *Queue[T]) Add(item T, rows int) (*Batch[T], error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.addLocked(item, rows)
}

// AddAll queues items of one row each, to run in order. It returns the batch of each that found room.
func (q *Queue[T]) AddAll(items []T) []*Batch[T] {
	batches := make([]*Batch[T], 0, len(items))
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, item := range items {
		b, err := q.addLocked(item, 1)
		if err != nil {
			break
		}
		if n := len(batches); n > 0 && batches[n-1] != b {
			b.continues = batches[n-1]
		}
		batches = append(batches, b)
	}
	return batches
}

func (q *Queue[T]) addLocked(item T, rows int) (*Batch[T], error) {
	n := len(q.waiting)
	if n == 0 || len(q.waiting[n-1].items) == q.MaxItems || q.waiting[n-1].rows+rows > maxBatchRows {
		if n == maxQueuedBatches {
			return nil, ErrOverloaded
		}
		q.waiting = append(q.waiting, &Batch[T]{name: q.Name, queuedAt: time.Now(), done: make(chan struct{})})
	}
	b := q.waiting[len(q.waiting)-1]
	b.items, b.rows = append(b.items, item), b.rows+rows
	// After a long wait the store may be silent, and a fresh call would outlast the request's deadline.
	if q.running == [Lanes]bool{} || len(b.items) == laneItems && time.Since(q.waiting[0].queuedAt) < maxQueueWait {
		if lane := slices.Index(q.running[:], false); lane >= 0 {
			q.running[lane] = true
			go q.drain(lane)
		}
	}
	return b, nil
}

func (q *Queue[T]) drain(lane int) {
	var failure error
	for b := q.next(lane, nil); b != nil; b = q.next(lane, b) {
		if failure != nil && time.Since(b.queuedAt) > maxQueueWait {
			b.err = link.Unavailable(failure)
		} else {
			b.err, failure = panics.Catch(func() error { return q.Run(lane, b.items) }), nil
			if link.IsOutage(b.err) {
				failure = b.err
			}
		}
		close(b.done)
	}
}

func (q *Queue[T]) next(lane int, last *Batch[T]) *Batch[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 || q.waiting[0].continues != nil && q.waiting[0].continues != last {
		q.running[lane] = false
		return nil
	}
	b := q.waiting[0]
	q.waiting, b.continues = slices.Delete(q.waiting, 0, 1), nil
	return b
}

// Wait returns the batch's error, or what abandoned makes of ctx's if that ends first.
// The batch runs on no caller's context, so each caller's trace shows it as this wait.
func (b *Batch[T]) Wait(ctx context.Context, abandoned func(error) error) (err error) {
	span := spans.Start(ctx, b.name)
	select {
	case <-b.done:
		span.SetBatchSize(len(b.items))
		err = b.err
	case <-ctx.Done():
		err = abandoned(ctx.Err())
	}
	span.End(err)
	return err
}
