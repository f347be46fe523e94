package events

import (
	"context"
	"log/slog"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
)

// longestRest bounds how late an end is announced if the store's clock jumps.
const longestRest = 5 * time.Minute

// Announce stores the events of periods that end or become final, until ctx ends.
// It has workers of its own, so that no long erasure holds an end up.
func Announce(ctx context.Context, registry *boards.Registry, logger *slog.Logger) {
	registry.Jobs().Serve(ctx, logger, []jobs.Kind{{Name: boards.AnnounceKind, StepOf: func(subject string) jobs.Step {
		return announcing(registry, subject)
	}}})
}

func announcing(registry *boards.Registry, subject string) jobs.Step {
	b := registry.AtSubject(subject)
	return func(ctx context.Context, _ string) (string, error) {
		more, r, err := b.Announce(ctx)
		switch {
		case ranking.CodeOf(err) == ranking.NotFound:
			return "", nil
		case err != nil:
			return "", err
		case more:
			return "more", nil
		case r.Settings.Events == nil:
			// The job is also how a board's backlog is found.
			if waiting, err := backlogsOf(ctx, registry, []string{subject}); len(waiting) == 0 {
				return "", err
			}
		}
		return "", jobs.Pause(r.UntilAnnouncement(longestRest))
	}
}
