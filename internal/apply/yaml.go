package apply

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxExpandedBytes bounds a document with its aliases written out, where each value counts nodeBytes besides its text.
	maxExpandedBytes = 32 << 20
	nodeBytes        = 16
)

var knownTags = []string{"", "!!map", "!!seq", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!merge"}

// syntaxFixes adds the usual cure to those of the parser's messages that do not suggest one.
var syntaxFixes = []struct{ symptom, fix string }{
	{"cannot start any token", "indent with spaces, not tabs, and quote text that starts with @, % or `"},
	{"tab character", "indent this line and the next with spaces"},
	{"mapping values are not allowed", `check the indentation, and quote text that has ": " in it`},
	{"did not find expected", "check the indentation, quotes and brackets from there on"},
	{"Unicode character escape", `write the character itself, or all its digits as in \U0001F3C6`},
	{"UTF-", "save the file as UTF-8"},
	{"control characters", "save the file as UTF-8"},
}

// parseYAML returns the one document in text, with each alias replaced by what it names.
// Nodes keep each value as it was typed, so that the schema can say whether 007 is text or a number.
func parseYAML(text []byte) (root *yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(withoutJSONEscapes(text))); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New(`the file is empty; it needs "leaderboards:" and a list of boards`)
		case errors.Is(err, io.EOF):
			_, err = resolveAliases(root, map[*yaml.Node]int{})
			return root, err
		case err != nil:
			return nil, syntaxError(err)
		case isNull(document.Content[0]): // as after a last "---"
		case root != nil:
			return nil, problemAt(&document, "", `a second document starts here; put all boards in one "leaderboards:" list`)
		default:
			root = document.Content[0]
		}
	}
}

var jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\.`)

// withoutJSONEscapes spells out the two escapes of JSON that the YAML parser lacks: "\/" and surrogate pairs.
func withoutJSONEscapes(text []byte) []byte {
	if !json.Valid(text) {
		return text // in YAML, a backslash outside double quotes is itself
	}
	return jsonEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		if len(escape) == 2 && escape[1] != '/' {
			return escape
		}
		var char string
		_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &char) // it is from valid JSON
		return []byte(char)
	})
}

func syntaxError(err error) error {
	message := "the file is not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")
	for _, known := range syntaxFixes {
		if strings.Contains(message, known.symptom) {
			return fmt.Errorf("%s; %s", message, known.fix)
		}
	}
	return errors.New(message)
}

// resolveAliases returns the size of node once expanded. It visits each node once, so a file that is too large fails at once.
func resolveAliases(node *yaml.Node, sizes map[*yaml.Node]int) (int, error) {
	if size, isSeen := sizes[node]; isSeen {
		return size, nil
	}
	if !slices.Contains(knownTags, node.Tag) {
		return 0, problemAt(node, "", "the tag %.40q is not supported; if it is text, quote it", node.Tag)
	}
	if node.Anchor != "" {
		sizes[node] = maxExpandedBytes // for an alias inside its own anchor
	}
	size := nodeBytes + len(node.Value)
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		childSize, err := resolveAliases(node.Content[i], sizes)
		if err != nil {
			return 0, err
		}
		if size += childSize; size > maxExpandedBytes {
			return 0, problemAt(child, "", "aliases expand the file past %d MiB, or one is inside its own anchor", maxExpandedBytes>>20)
		}
	}
	if node.Anchor != "" {
		sizes[node] = size
	}
	return size, nil
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

type entry struct{ key, value *yaml.Node }

// entriesOf returns a mapping's own entries, then those that "<<" adds to them. With an error, it returns those before it.
func entriesOf(mapping *yaml.Node, path string) ([]entry, error) {
	var entries []entry
	taken := map[string]bool{}
	for pending := []*yaml.Node{mapping}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.Kind != yaml.MappingNode {
			return entries, problemAt(next, path, `must be "key: value" pairs, not %s`, describe(next))
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(next.Content, 2) {
			switch key, value := pair[0], pair[1]; {
			case key.Kind != yaml.ScalarNode:
				return entries, problemAt(key, path, "a key must be text, not %s", describe(key))
			case lines[key.Value] != 0:
				return entries, problemAt(key, path, "%.40q is on line %d too; keep one", key.Value, lines[key.Value])
			case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
				for _, merged := range slices.Backward(value.Content) { // the first wins
					pending = append(pending, merged)
				}
			case key.Tag == "!!merge":
				pending = append(pending, value)
			case !taken[key.Value]:
				entries, taken[key.Value] = append(entries, entry{key, value}), true
			}
			lines[pair[0].Value] = pair[0].Line
		}
	}
	return entries, nil
}

// describe names a value that is not what was wanted.
func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return `"key: value" pairs`
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(node):
		return "nothing"
	}
	return fmt.Sprintf("%.40q", node.Value)
}
