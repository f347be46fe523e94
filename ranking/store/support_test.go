package store

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is one store and the board that a test is working on.
type world struct {
	*testing.T
	*Store
	client redis.UniversalClient
	name   string
}

func each(t *testing.T, test func(w *world)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		client.AddHook(spying)
		test(newWorld(t, client))
	})
}

// newWorld may stand for a later release, which knows those features too.
func newWorld(t *testing.T, client redis.UniversalClient, later ...boards.Feature) *world {
	s, err := newStore(client, Config{Logger: slog.New(slog.DiscardHandler)}, append(later, features...))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return &world{T: t, Store: s, client: client}
}

// otherServer shares nothing with w but Redis.
func (w *world) otherServer(later ...boards.Feature) *world {
	other := newWorld(w.T, w.client, later...)
	other.name = w.name
	return other
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("%w (cause: %v)", err, err.(*ranking.Error).Cause)) //nolint:errorlint // a test's report
	}
	return value
}

func codeOf[T any](_ T, err error) ranking.Code { return ranking.CodeOf(err) }

// start creates a board under a fresh name, and turns to it.
func (w *world) start(settings ranking.Settings) {
	w.name += "b"
	settings.Name = w.name
	must(w.Create(w.Context(), settings))
}

func (w *world) board() *boards.Board {
	return must(boards.On(w.Context(), w.boards, w.name, func(b *boards.Board) (*boards.Board, error) { return b, nil }))
}

// state is the key of the board's state.
func (w *world) state() string {
	state := w.board().Keys.State()
	if w.client.Exists(w.Context(), string(state.Marked)).Val() == 1 {
		return string(state.Marked)
	}
	return string(state.Plain)
}

func (w *world) table() *Table { return must(w.Table(w.Context(), w.name)) }

func (w *world) try(s Submission) (*Result, error) {
	s.Board = w.name
	return w.Submit(w.Context(), s)
}

func (w *world) submit(player string, score int64, tiebreakers ...int64) *Result {
	return must(w.try(Submission{PlayerID: player, Score: ranking.Whole(score), Tiebreakers: wholes(tiebreakers)}))
}

func wholes(values []int64) (scores []ranking.Score) {
	for _, value := range values {
		scores = append(scores, ranking.Whole(value))
	}
	return scores
}

func (w *world) page(r Range) *Page { return must(w.table().Entries(w.Context(), r)) }

func (w *world) entry(player string) *Entry { return must(w.table().Entry(w.Context(), player)) }

func (w *world) requireRows(want ...string) {
	w.Helper()
	require.Equal(w, want, rows(w.page(Range{First: new(maxRows)})))
}

// rows prints each entry as "rank player score".
func rows(page *Page) (lines []string) {
	for _, e := range page.Entries {
		lines = append(lines, fmt.Sprint(e.Rank, " ", e.PlayerID, " ", e.Score))
	}
	return lines
}

func ranks(page *Page) (numbers []int) {
	for _, e := range page.Entries {
		numbers = append(numbers, e.Rank)
	}
	return numbers
}

// travel sets the board's clock, which is the later of its version and Redis's time, to a future instant.
func (w *world) travel(to time.Time) {
	require.NoError(w, w.client.HSet(w.Context(), w.state(), "version", to.UnixMicro()).Err())
}

func instant(text string) time.Time {
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		panic(err)
	}
	return t
}

var encodings = []ranking.Encoding{ranking.Exact, ranking.Composite}
