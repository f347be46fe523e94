package auth

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tiebreak/tiebreak/ranking"
)

// No message in this file quotes the text that was read: one slip in typing can put a key in any place,
// even that of a field's name. For that reason too, it reads nodes and not structs, whose errors quote values.

const maxKeyNameBytes = 128

var keyRoles = map[string]Role{Admin.String(): Admin, Moderator.String(): Moderator, Server.String(): Server}

// withKeysFile returns keys followed by those in the file.
func withKeysFile(keys keyring, path string) (keyring, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the file: %w", errors.Unwrap(err)) // the path may be a key in the wrong flag
	}
	root, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	fields, err := fieldsOf(root, "keys")
	if err != nil {
		return nil, err
	}
	list := fields["keys"]
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil, problemAt(root, `"keys" must be a list; for no keys, write "keys: []"`)
	}
	keys = slices.Clone(keys)
	for _, entry := range list.Content {
		key, err := keyOf(entry)
		if err != nil {
			return nil, err
		}
		if err := keys.checkUnique(key); err != nil {
			return nil, problemAt(entry, "%s", err)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func keyOf(entry *yaml.Node) (apiKey, error) {
	fields, err := fieldsOf(entry, "name", "role", "key", "prefix")
	if err != nil {
		return apiKey{}, err
	}
	// Values are taken as typed, so a key of digits is never rounded as a number.
	text := map[string]string{}
	for _, name := range []string{"name", "role", "key", "prefix"} {
		switch value := fields[name]; {
		case value == nil && name == "prefix":
		case value == nil:
			return apiKey{}, problemAt(entry, "%q is missing; each entry needs a name, a role and a key", name)
		case value.Kind != yaml.ScalarNode:
			return apiKey{}, problemAt(value, "%q must be one piece of text; put it in quotes", name)
		case value.Value == "" || value.Tag == "!!null":
			return apiKey{}, problemAt(value, "%q is empty; give it a value, in quotes if it starts with a sign", name)
		default:
			text[name] = value.Value
		}
	}
	caller := Caller{Role: keyRoles[strings.ToLower(text["role"])], KeyName: text["name"], Prefix: text["prefix"]}
	switch {
	case ranking.ValidateText("name", caller.KeyName, maxKeyNameBytes) != nil:
		return apiKey{}, problemAt(fields["name"], "the name must be one line of at most %d bytes", maxKeyNameBytes)
	case !caller.Role.IsKey():
		return apiKey{}, problemAt(fields["role"], "the role must be admin, moderator or server")
	case caller.Prefix != "" && ranking.ValidateBoardName("prefix", caller.Prefix) != nil:
		return apiKey{}, problemAt(fields["prefix"], "no board's name can start with this prefix; use up to 128 of A-Z a-z 0-9 . _ : - and no *")
	}
	if err := checkKey("the key", text["key"]); err != nil {
		return apiKey{}, problemAt(fields["key"], "%s", err)
	}
	return newKey(text["key"], caller, fmt.Sprintf("on line %d", entry.Line)), nil
}

// fieldsOf returns the values in a mapping that has no fields but the known ones, and none twice.
func fieldsOf(mapping *yaml.Node, known ...string) (map[string]*yaml.Node, error) {
	expected := `"` + strings.Join(known, `:", "`) + `:"`
	if mapping.Kind != yaml.MappingNode {
		return nil, problemAt(mapping, "expected %s here", expected)
	}
	fields := map[string]*yaml.Node{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch name, value := pair[0], pair[1]; {
		case !slices.Contains(known, name.Value):
			return nil, problemAt(name, "unknown field at column %d; expected %s, with a space after the colon", name.Column, expected)
		case fields[name.Value] != nil:
			return nil, problemAt(name, "%q is given twice; keep one", name.Value)
		case value.Kind == yaml.AliasNode:
			fields[name.Value] = value.Alias
		default:
			fields[name.Value] = value
		}
	}
	return fields, nil
}

func onlyDocument(text []byte) (root *yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New(`the file is empty; for no keys, write "keys: []"`)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err, text)
		case document.Content[0].Tag == "!!null": // as after a last "---"
		case root != nil:
			return nil, problemAt(&document, `a second document starts here; put all keys in one "keys:" list`)
		default:
			root = document.Content[0]
		}
	}
}

// unknownAnchor matches the parser's one message that quotes its input.
var unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)'`)

func syntaxError(err error, text []byte) error {
	if match := unknownAnchor.FindStringSubmatch(err.Error()); match != nil {
		before, _, _ := strings.Cut(string(text), "*"+match[1])
		return fmt.Errorf("line %d: a value that starts with * needs quotes", 1+strings.Count(before, "\n"))
	}
	return fmt.Errorf("not valid YAML: %s; indent with spaces, put keys and prefixes in quotes, and save as UTF-8",
		strings.TrimPrefix(err.Error(), "yaml: "))
}

func problemAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
