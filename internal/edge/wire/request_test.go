package wire_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/surrogate"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{``, `{}`, ` {"a":1e999} `, `{"a":1}{"b":2}`, `{"a":`, `null`, `nullx`, `7`, `[]`, "\uFEFF{}", "{\"\xff\":1}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var anything any
		valid := utf8.Valid(data) && json.Valid(bytes.TrimPrefix(data, []byte("\uFEFF"))) && surrogate.Check(data) == nil
		require.Equal(t, valid, wire.Decode(data, &anything) == nil)
	})
}

func TestDecodeKeepsNumbersExact(t *testing.T) {
	var decoded map[string]any
	require.NoError(t, wire.Decode([]byte(`{"score":9007199254740993}`), &decoded))
	require.Equal(t, map[string]any{"score": json.Number("9007199254740993")}, decoded)
}
