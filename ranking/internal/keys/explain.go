package keys

import "strings"

// Explanation is what the catalogue knows of a key. Of the fields after Kind, those of its owner are set.
type Explanation struct {
	*Kind
	PlayerID string
	Tag      string
	Location Location
	Table    TableID
}

// Explain returns the kind of a key and what it belongs to, or false if the catalogue has no such key.
func (s Space) Explain(key string) (e Explanation, ok bool) {
	tagged, ok := strings.CutPrefix(key, s.Prefix+":{")
	if !ok {
		return e, false
	}
	if player, isPlayer := strings.CutPrefix(tagged, playerTag); isPlayer {
		var name string
		e.PlayerID, name = cutLast(player, "}:")
		return e.as(OfPlayer, name)
	}
	tag, rest, _ := strings.Cut(tagged, "}:")
	switch {
	case tag == registryTag:
		return e.as(OfRegistry, rest)
	case tag == jobsTag:
		return e.as(OfJobs, rest)
	case strings.HasPrefix(tag, indexTag):
		return e.as(OfIndex, rest)
	}
	e.Tag = tag
	if found, ok := e.as(OfSlot, rest); ok {
		return found, true
	}
	incarnation, rest, _ := strings.Cut(rest, ":")
	e.Location = Location(tag + " " + incarnation)
	if found, ok := e.as(OfBoard, rest); ok {
		return found, true
	}
	table, name := cutLast(rest, ":")
	var err error
	if e.Table, err = ParseTableID(table); err != nil {
		return e, false
	}
	return e.as(OfTable, name)
}

func (e Explanation) as(owner Owner, rest string) (Explanation, bool) {
	name, _, many := strings.Cut(rest, ":")
	for _, kind := range catalogue {
		if kind.Owner == owner && kind.Name == name && kind.Many == many {
			e.Kind = kind
		}
	}
	return e, e.Kind != nil
}

// cutLast cuts from the end, as a player's id or a scope may hold the separator.
func cutLast(text, separator string) (before, after string) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, ""
	}
	return text[:at], text[at+len(separator):]
}
