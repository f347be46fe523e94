package graph

import (
	"reflect"
	"strings"

	"github.com/tiebreak/tiebreak/graph/generated"
)

// resolver is the root of all resolvers.
type resolver struct {
	Config
	presenter
	shortcut *shortcut
}

func (r *resolver) Query() generated.QueryResolver               { return queries{r} }
func (r *resolver) Mutation() generated.MutationResolver         { return mutations{r} }
func (r *resolver) Subscription() generated.SubscriptionResolver { return subscriptions{r} }

func (*resolver) League() generated.LeagueResolver                   { return leagueFields{} }
func (*resolver) Submission() generated.SubmissionResolver           { return submissionFields{} }
func (*resolver) EntryConnection() generated.EntryConnectionResolver { return pageFields{} }
func (*resolver) EntryEdge() generated.EntryEdgeResolver             { return edgeFields{} }
func (*resolver) Player() generated.PlayerResolver                   { return playerFields{} }
func (*resolver) Run() generated.RunResolver                         { return runFields{} }
func (*resolver) RunConnection() generated.RunConnectionResolver     { return runPageFields{} }
func (*resolver) RunEdge() generated.RunEdgeResolver                 { return runEdgeFields{} }
func (*resolver) RankChange() generated.RankChangeResolver           { return changeFields{} }

func (r *resolver) Viewer() generated.ViewerResolver { return viewerFields{r.Store} }

func (r *resolver) Leaderboard() generated.LeaderboardResolver {
	return leaderboardFields{mayAssume: r.shortcut != nil}
}

func (r *resolver) LeaderboardSettings() generated.LeaderboardSettingsResolver {
	return settingsFields{r.Store}
}

func (*resolver) CreateLeaderboardInput() generated.CreateLeaderboardInputResolver {
	return settingsInput{}
}

// hasResolver reads the answer from gqlgen's interfaces, whose names differ from the schema's only in case and underscores.
func hasResolver(object, field string) bool { return resolvedFields[foldName(object+"."+field)] }

var resolvedFields = func() map[string]bool {
	names := make(map[string]bool)
	for object := range reflect.TypeFor[generated.ResolverRoot]().Methods() {
		for field := range object.Type.Out(0).Methods() {
			names[foldName(object.Name+"."+field.Name)] = true
		}
	}
	return names
}()

func foldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// orDefault gives an argument that was sent as null the value that it has when omitted.
func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func nilIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// valuesOf takes a list of inputs, none of which is null.
func valuesOf[T any](inputs []*T) []T {
	values := make([]T, len(inputs))
	for i, input := range inputs {
		values[i] = *input
	}
	return values
}
