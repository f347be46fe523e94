package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// For a server without viewer. It checks the caller's role first, and then refuses this input without touching the store.
	probeMutation  = `mutation CheckAdmin { updateLeaderboard(name: "", input: {visibility: null}) { name } }`
	createMutation = `mutation Create($input: CreateLeaderboardInput!) { createLeaderboard(input: $input) { name } }`
	updateMutation = `mutation Update($name: String!, $input: UpdateLeaderboardInput!) { updateLeaderboard(name: $name, input: $input) { name } }`
	readQuery      = `query Read($name: String!) { leaderboard(name: $name) { settings %s finalAt followers { name } } }`
)

var errNeedsAdminKey = errors.New("apply needs an admin key: pass one as --api-key")

type server struct{ client *apiclient.Client }

// existingBoard is a board as the server has it.
type existingBoard struct {
	Settings  ranking.Settings
	FinalAt   *time.Time
	Followers []struct{}
}

// checkAdmin comes before a dry run too: to others, a private board looks absent and a redisKey unset.
func (s server) checkAdmin(ctx context.Context) (apiclient.Viewer, error) {
	viewer, err := s.client.Viewer(ctx)
	switch {
	case err != nil, viewer.Role == apiclient.Admin:
	case viewer.Role != "":
		err = errNeedsAdminKey
	default:
		if err = s.client.Query(ctx, probeMutation, nil, nil); ranking.CodeOf(err) == ranking.InvalidInput {
			err = nil
		}
	}
	return viewer, askForAdminKey(err)
}

// askForAdminKey replaces the client's hint, which also offers a server key.
func askForAdminKey(err error) error {
	if code := ranking.CodeOf(err); code == ranking.Unauthenticated || code == ranking.Forbidden {
		return errNeedsAdminKey
	}
	return err
}

// read returns, by name, the boards and their sources. Those that do not exist are nil.
func (s server) read(ctx context.Context, boards []*board) (map[string]*existingBoard, error) {
	settings := slices.DeleteFunc(slices.Clone(createInput().Fields), func(f *ast.FieldDefinition) bool { return f.Name == "name" })
	query := fmt.Sprintf(readQuery, selection(settings))
	existing := map[string]*existingBoard{}
	for _, b := range boards {
		for _, name := range []*string{&b.settings.Name, b.settings.Source} {
			if name == nil {
				continue
			} else if _, isRead := existing[*name]; isRead {
				continue
			}
			var data struct{ Leaderboard *existingBoard }
			if err := s.client.Query(ctx, query, map[string]any{"name": *name}, &data); err != nil {
				return nil, fmt.Errorf("reading board %q: %w", *name, askForAdminKey(err))
			}
			if existing[*name] = data.Leaderboard; data.Leaderboard != nil {
				data.Leaderboard.Settings.Name = *name
			}
		}
	}
	return existing, nil
}

// write retries, as both mutations leave the same settings when repeated.
func (s server) write(ctx context.Context, step *step) error {
	mutation, variables := createMutation, map[string]any{"input": step.board.input}
	switch step.action() {
	case leave:
		return nil
	case update:
		mutation, variables = updateMutation, map[string]any{"name": step.board.settings.Name, "input": step.updateInput()}
	}
	return askForAdminKey(s.client.Retry(ctx, func() error { return s.client.Do(ctx, mutation, variables, nil) }))
}
