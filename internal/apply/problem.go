package apply

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxProblemsShown = 10

// problem is something wrong at one line of the file.
type problem struct {
	line int
	// board is empty outside a board, and in one without a name.
	board string
	// message starts with the setting, as the server's do.
	message string
}

func (p *problem) Error() string {
	if p.board == "" {
		return fmt.Sprintf("line %d: %s", p.line, p.message)
	}
	return fmt.Sprintf("line %d, board %.128q: %s", p.line, p.board, p.message)
}

// problemAt returns a problem with the value at a path, which is empty for a whole board or file.
func problemAt(node *yaml.Node, path, format string, args ...any) error {
	return &problem{line: node.Line, message: strings.TrimPrefix(path+": ", ": ") + fmt.Sprintf(format, args...)}
}

// joinProblems keeps the message short when every board has the same mistake.
func joinProblems(problems []error) error {
	if more := len(problems) - maxProblemsShown; more > 0 {
		problems = append(problems[:maxProblemsShown], fmt.Errorf("and %d more", more))
	}
	return errors.Join(problems...)
}
