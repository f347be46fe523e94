package apply

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"go.yaml.in/yaml/v3"

	"github.com/tiebreak/tiebreak/graph/scalar"
	"github.com/tiebreak/tiebreak/ranking"
)

var (
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	jsonNumber    = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	// looseTime has what RFC 3339 lacks but leaves no doubt: spaces, and an offset without its colon.
	looseTime = regexp.MustCompile(`^([\d-]+)[Tt ]([\d:.]+) ?(?:([Zz])|([-+]\d\d):?(\d\d))$`)
)

// scalarOf reads a node's text as the type that the schema wants, whatever YAML would take it for.
func scalarOf(node *yaml.Node, definition *ast.Definition) (any, error) {
	text := node.Value
	if definition.Kind == ast.Enum {
		return enumOf(text, definition)
	}
	switch definition.Name {
	case "Boolean":
		var isOn bool
		if (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(&isOn) != nil || text == "" {
			return nil, scalar.Mismatch("true or false", text)
		}
		return isOn, nil
	case "Int", "Float", "Score":
		return numberOf(node, definition.Name)
	case "Time":
		return scalar.UnmarshalTime(strings.TrimSuffix(looseTime.ReplaceAllString(text, "${1}T$2$3$4:$5"), ":"))
	}
	return text, scalar.Check(definition.Name, text)
}

func numberOf(node *yaml.Node, typeName string) (any, error) {
	digits := node.Value
	if isNumber(node) {
		digits = strings.ReplaceAll(digits, "_", "")
	}
	switch {
	case !decimalNumber.MatchString(digits):
		return nil, scalar.Mismatch("a number in plain digits", node.Value)
	case typeName == "Int":
		return scalar.UnmarshalInt(json.Number(digits))
	case typeName == "Score":
		return ranking.ParseScore(digits)
	}
	number, _ := json.Number(digits).Float64()
	return number, scalar.Check(typeName, json.Number(digits))
}

func isNumber(node *yaml.Node) bool { return node.Tag == "!!int" || node.Tag == "!!float" }

func enumOf(text string, definition *ast.Definition) (string, error) {
	var names []string
	for _, value := range definition.EnumValues {
		if strings.EqualFold(value.Name, text) {
			return value.Name, nil
		}
		names = append(names, value.Name)
	}
	return "", fmt.Errorf("%.40q is not one of %s", text, strings.Join(names, ", "))
}

// jsonObjectOf reads metadata or a reward.
func jsonObjectOf(node *yaml.Node, path string) (json.RawMessage, error) {
	value, err := jsonOf(node, path)
	if err != nil {
		return nil, err
	}
	object, err := scalar.UnmarshalJSON(value)
	if err != nil {
		return nil, problemAt(node, path, "%s", strings.TrimPrefix(err.Error(), "metadata: "))
	}
	return object, nil
}

// jsonOf has no schema to go by, so it refuses what could be text or a number, such as 007.
func jsonOf(node *yaml.Node, path string) (_ any, err error) {
	switch {
	case node.Kind == yaml.MappingNode:
		entries, err := entriesOf(node, path)
		object := map[string]any{}
		for i := 0; i < len(entries) && err == nil; i++ {
			object[entries[i].key.Value], err = jsonOf(entries[i].value, path)
		}
		return object, err
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = jsonOf(node.Content[i], path)
		}
		return items, err
	case isNull(node):
		return nil, nil
	case node.Tag == "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case (node.Style == 0 || isNumber(node)) && jsonNumber.MatchString(node.Value):
		return json.Number(node.Value), nil
	case isNumber(node):
		return nil, problemAt(node, path, "%.40q could be text or a number; quote it, or write the number as in JSON", node.Value)
	}
	return node.Value, nil
}
