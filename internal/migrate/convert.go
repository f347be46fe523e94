package migrate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/sortedset"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// A newcomer must go behind their ties even if its program's clock is slow.
	clockMargin = time.Minute

	cleanUpTimeout = 5 * time.Second
)

var errSwapUnsure = errors.New("Redis did not confirm the last step") //nolint:staticcheck // Redis is a name

// convert builds the composite set under another name, then swaps it in, in one
// transaction. It returns the new name of the original.
func convert(ctx context.Context, set *sortedset.Watched, stderr io.Writer) (string, error) {
	names, err := namesBeside(ctx, set.Tx, set.Key)
	if err != nil {
		return "", err
	}
	draft, err := claimDraft(ctx, set.Tx, names)
	if err != nil {
		return "", fmt.Errorf("cannot write to Redis: %w", err)
	}
	defer discardDraft(ctx, set.Tx, names, draft)
	if err := build(ctx, set, draft, stderr); err != nil {
		return "", err
	}
	return swap(ctx, set, names, draft)
}

// claimDraft names a new draft and frees those of earlier runs, which a kill leaves
// behind. They have no TTL, because expiring a big set holds Redis up.
func claimDraft(ctx context.Context, tx *redis.Tx, names names) (string, error) {
	earlier, err := tx.SMembers(ctx, names.drafts()).Result()
	if err != nil {
		return "", err
	}
	draft := names.draft(rand.Text())
	_, err = tx.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, left := range earlier {
			pipe.Unlink(ctx, left)
			pipe.SRem(ctx, names.drafts(), left)
		}
		pipe.SAdd(ctx, names.drafts(), draft)
		return nil
	})
	return draft, err
}

// discardDraft does its best: the next run frees what is left.
func discardDraft(ctx context.Context, tx *redis.Tx, names names, draft string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	if tx.Unlink(ctx, draft).Err() == nil {
		tx.SRem(ctx, names.drafts(), draft)
	}
}

// build walks from the worst member to the best, giving each tie a second more of age than the one below it.
func build(ctx context.Context, set *sortedset.Watched, draft string, stderr io.Writer) error {
	now, err := set.Tx.Time(ctx).Result()
	if err != nil {
		return fmt.Errorf("cannot read the clock of Redis: %w", err)
	}
	bar := progress.Start(stderr, "Converting", set.Size)
	defer bar.Stop()

	var score float64
	var age time.Duration
	return set.Walk(ctx, false, func(members []sortedset.Member) error {
		step := make([]redis.Z, len(members))
		for i, member := range members {
			if member.Value != score {
				score, age = member.Value, 0
			}
			age += time.Second
			stored, err := ranking.EncodeComposite(int64(score), now.Add(-clockMargin-age))
			if err != nil { // the survey saw no such value
				return sortedset.ErrChanged
			}
			step[i] = redis.Z{Member: member.Name, Score: float64(stored)}
		}
		if err := set.Tx.ZAdd(ctx, draft, step...).Err(); err != nil {
			return fmt.Errorf("cannot write the converted copy, which needs as much memory as the set: %w", err)
		}
		bar.Add(len(members))
		return nil
	})
}

// swap renames only onto unused names: replacing a big key would hold Redis up while it is freed.
func swap(ctx context.Context, set *sortedset.Watched, names names, draft string) (string, error) {
	backup, err := watchUnusedBackup(ctx, set.Tx, names)
	if err != nil {
		return "", err
	}
	// Redis does not roll back, so the second RENAME must be sure to find the draft, whole.
	var size *redis.IntCmd
	var ttl *redis.Cmd
	if err := set.Tx.Watch(ctx, draft).Err(); err != nil {
		return "", err
	}
	_, err = set.Tx.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		size, ttl = pipe.ZCard(ctx, draft), pipe.Do(ctx, "PTTL", set.Key)
		return nil
	})
	if err != nil {
		return "", err
	}
	if size.Val() != set.Size {
		if err := set.ConfirmUnchanged(ctx); err != nil {
			return "", err
		}
		return "", errors.New("the converted copy was evicted, or removed by a second migrate: run one at a time, with memory to spare")
	}

	// Past this point an interrupt would only hide the outcome.
	ctx = context.WithoutCancel(ctx)
	err = set.Commit(ctx, func(pipe redis.Pipeliner) {
		pipe.Rename(ctx, set.Key, backup)
		pipe.Rename(ctx, draft, set.Key)
		pipe.SRem(ctx, names.drafts(), draft)
		if left, _ := ttl.Int64(); left >= 0 {
			pipe.Do(ctx, "PEXPIRE", set.Key, max(left, 1))
		}
	})
	switch {
	case err == nil, errors.Is(err, sortedset.ErrChanged):
		return backup, err
	case redis.IsExecAbortError(err):
		return "", fmt.Errorf("the swap was refused, and needs RENAME and PEXPIRE: %w", err)
	}
	return "", fmt.Errorf("%w (%w): run this again; if the set is COMPOSITE by then, the original is %s", errSwapUnsure, err, quote(backup))
}

func watchUnusedBackup(ctx context.Context, tx *redis.Tx, names names) (string, error) {
	for n := 1; ; n++ {
		backup := names.backup(n)
		if err := tx.Watch(ctx, backup).Err(); err != nil {
			return "", err
		}
		if used, err := tx.Exists(ctx, backup, undone(backup)).Result(); err != nil || used == 0 {
			return backup, err
		}
	}
}
