package document

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/tiebreak/tiebreak/internal/surrogate"
)

// checkEscapes refuses a string that has half of a character. In a comment or a block string, \u is only text.
func checkEscapes(query string) error {
	runes, tokens := []rune(query), lexer.New(&ast.Source{Input: query})
	// The parser reports what the lexer cannot read.
	for token, err := tokens.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = tokens.ReadToken() {
		if token.Kind != lexer.String {
			continue
		}
		if err := surrogate.Check([]byte(string(runes[token.Pos.Start:token.Pos.End]))); err != nil {
			return err
		}
	}
	return nil
}
