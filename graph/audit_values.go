package graph

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// These choose the values that an audit line holds. An empty attribute or group is not logged.

func inPeriod(periodAt *time.Time) slog.Attr {
	if periodAt == nil {
		return slog.Attr{}
	}
	return slog.String("periodAt", periodAt.Format(time.RFC3339Nano))
}

// changed groups values under "before" and "after".
func changed(before, after []slog.Attr) slog.Attr {
	return slog.GroupAttrs("", slog.GroupAttrs("before", before...), slog.GroupAttrs("after", after...))
}

func valuesOfEntry(entry *store.Entry) []slog.Attr {
	if entry == nil {
		return nil
	}
	values := []slog.Attr{slog.String("score", entry.Score.String()), slog.String("achievedAt", entry.AchievedAt.Format(time.RFC3339Nano))}
	if len(entry.Tiebreakers) > 0 {
		values = append(values, slog.String("tiebreakers", fmt.Sprint(entry.Tiebreakers)))
	}
	return values
}

func valuesOfRun(run *store.Run) []slog.Attr {
	if run == nil {
		return nil
	}
	return []slog.Attr{slog.String("status", string(run.Status))}
}

func valuesOfTable(table *store.Table) []slog.Attr {
	if table == nil {
		return nil
	}
	return []slog.Attr{slog.Int("totalCount", table.Total)}
}

// loggedSettings holds each setting as JSON.
type loggedSettings map[string]json.RawMessage

// settingsToLog leaves out the free text.
func settingsToLog(s ranking.Settings) (logged loggedSettings) {
	s.Title, s.Metadata, s.Segments, s.Tiers = nil, nil, slices.Clone(s.Segments), slices.Clone(s.Tiers)
	for i := range s.Segments {
		s.Segments[i].Values = nil
	}
	for i := range s.Tiers {
		s.Tiers[i].Reward = nil
	}
	encoded, _ := json.Marshal(s) // the store has encoded the same
	_ = json.Unmarshal(encoded, &logged)
	delete(logged, "name")
	return logged
}

func settingsOf(table *store.Table) loggedSettings {
	if table == nil {
		return nil
	}
	return settingsToLog(*table.Settings)
}

// unlike returns the settings that are not as in the others.
func (s loggedSettings) unlike(others loggedSettings) (values []slog.Attr) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if value := string(s[name]); value != string(others[name]) {
			values = append(values, slog.String(name, strings.Trim(value, `"`)))
		}
	}
	return values
}
