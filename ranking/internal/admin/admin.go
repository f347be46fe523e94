// Package admin does what no one script can, as it spans slots or periods: creating, resetting, deleting, banning and erasing.
package admin

import (
	"context"
	"log/slog"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/nameindex"
)

// The kinds of job. Their names, subjects and positions are part of the stored format.
const (
	banKind    = "ban"
	eraseKind  = "erase"
	deleteKind = "delete"
)

// Admin works on the boards of one registry.
type Admin struct {
	boards *boards.Registry
	names  *nameindex.Index
	jobs   jobs.Runner
}

// New does not call Redis.
func New(registry *boards.Registry, names *nameindex.Index) *Admin {
	return &Admin{boards: registry, names: names, jobs: registry.Jobs()}
}

// ResumeJobs goes on with the jobs that any process left unfinished, until ctx ends.
func (a *Admin) ResumeJobs(ctx context.Context, logger *slog.Logger) {
	a.jobs.Serve(ctx, logger, []jobs.Kind{
		{Name: banKind, StepOf: func(subject string) jobs.Step { return a.banning(subject).step }},
		{Name: eraseKind, StepOf: func(playerID string) jobs.Step { return a.erasure(playerID).step }},
		{Name: deleteKind, StepOf: a.clearing},
		{Name: boards.SweepKind, StepOf: a.sweeping},
	})
}
