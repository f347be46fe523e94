package scripts

// Reply is an array from Redis. Its shape is the script's contract, so a missing value reads as zero.
type Reply []any

func at[T any](r Reply, i int) (value T) {
	if i < len(r) {
		value, _ = r[i].(T)
	}
	return value
}

// Int64 returns the number at i.
func (r Reply) Int64(i int) int64 { return at[int64](r, i) }

// Int returns the number at i.
func (r Reply) Int(i int) int { return int(r.Int64(i)) }

// Bool reports whether the number at i is 1, which is what Redis makes of true.
func (r Reply) Bool(i int) bool { return r.Int64(i) == 1 }

// Text returns the string at i.
func (r Reply) Text(i int) string { return at[string](r, i) }

// List returns the array at i.
func (r Reply) List(i int) Reply { return at[[]any](r, i) }

// Pairs returns an array of names and values, as HGETALL gives it.
func Pairs[V ~string](r Reply) map[string]V {
	pairs := make(map[string]V, len(r)/2)
	for i := 0; i < len(r); i += 2 {
		pairs[r.Text(i)] = V(r.Text(i + 1))
	}
	return pairs
}

// Texts returns an array of strings.
func (r Reply) Texts() []string {
	texts := make([]string, len(r))
	for i := range r {
		texts[i] = r.Text(i)
	}
	return texts
}
