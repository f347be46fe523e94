package apply

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tiebreak/tiebreak/ranking"
)

const maxFileBytes = 1 << 20

// board is one item of the file's list.
type board struct {
	// input is a CreateLeaderboardInput with every field, and settings the same for the ranking package.
	input    map[string]any
	settings ranking.Settings
	// line is where the board starts, and lines where each setting is given.
	line  int
	lines map[string]int
}

// blame puts an error that starts with a setting's name at that setting's line.
func (b *board) blame(err error) error {
	return &problem{line: cmp.Or(b.lines[settingOf(err.Error())], b.line), board: b.settings.Name, message: err.Error()}
}

func readFile(path string) ([]*board, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	list, err := listIn(root)
	if err != nil {
		return nil, err
	}
	var boards []*board
	var problems []error
	for _, node := range list.Content {
		if b, err := readBoard(node); err != nil {
			problems = append(problems, err)
		} else {
			boards = append(boards, b)
		}
	}
	return boards, joinProblems(append(problems, duplicates(boards)...))
}

func readText(path string) (_ []byte, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("the file is over the limit of %d MiB; split it, and apply each part", maxFileBytes>>20)
	}
	return text, err
}

// listIn returns the list of boards. Keys that start with "x-" are a place for anchors, as in Compose files.
func listIn(root *yaml.Node) (list *yaml.Node, _ error) {
	const shape = `the file needs "leaderboards:" and under it a list of boards, each starting with "- "`
	if root.Kind != yaml.MappingNode {
		return nil, problemAt(root, "", shape)
	}
	entries, err := entriesOf(root, "")
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.key.Value == "leaderboards" {
			list = e.value
		} else if !strings.HasPrefix(e.key.Value, "x-") {
			return nil, problemAt(e.key, "", `%.40q is not "leaderboards"; other keys here, to hold anchors, must start with "x-"`, e.key.Value)
		}
	}
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil, problemAt(cmp.Or(list, root), "", shape)
	}
	return list, nil
}

func readBoard(node *yaml.Node) (*board, error) {
	b := &board{line: node.Line, lines: map[string]int{}}
	entries, _ := entriesOf(node, "") // objectOf has the same error, and these are the entries before it
	for _, e := range entries {
		if b.lines[e.key.Value] = e.key.Line; e.key.Value == "name" {
			b.settings.Name = e.value.Value
		}
	}
	var err error
	if b.input, err = objectOf(node, createInput(), ""); err != nil {
		if inBoard, ok := errors.AsType[*problem](err); ok {
			inBoard.board = b.settings.Name
		}
		return nil, err
	}
	if err := json.Unmarshal(encode(b.input), &b.settings); err != nil {
		return nil, b.blame(err)
	}
	// Tiers wait for the plan, as a follower's can be checked only with its source's decimals.
	tiers := b.settings.Tiers
	b.settings.Tiers = nil
	if b.settings, err = b.settings.Normalized(); err != nil {
		return nil, b.blame(err)
	}
	b.settings.Tiers = tiers
	return b, nil
}

// duplicates refuses what only one board can have.
func duplicates(boards []*board) (problems []error) {
	byName, byKey := map[string]*board{}, map[string]*board{}
	for _, b := range boards {
		name, key := b.settings.Name, b.settings.RedisKey
		switch {
		case byName[name] != nil:
			problems = append(problems, b.blame(fmt.Errorf("name: the board on line %d has it too; rename or remove one", byName[name].line)))
		case key != nil && byKey[*key] != nil:
			problems = append(problems, b.blame(fmt.Errorf("redisKey: the board on line %d has it too; a key can have one board", byKey[*key].line)))
		case key != nil:
			byKey[*key] = b
		}
		byName[name] = cmp.Or(byName[name], b)
	}
	return problems
}
