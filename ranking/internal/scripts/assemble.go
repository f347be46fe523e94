package scripts

import (
	"crypto/sha1"
	"embed"
	"encoding/hex"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

//go:embed lua
var files embed.FS

// Program is a script with the modules that it requires, as Redis takes it.
type Program struct{ Source, SHA string }

// Variant builds scripts for boards of one encoding and set of projections, so that none pays for what it does not use.
type Variant struct {
	encoding    ranking.Encoding
	projections []string
	programs    sync.Map // by the type of the arguments
}

var variants sync.Map

// VariantOf takes each projection's Lua source.
func VariantOf(encoding ranking.Encoding, projections ...string) *Variant {
	id := string(encoding) + strings.Join(projections, "\x00")
	variant, _ := variants.LoadOrStore(id, &Variant{encoding: encoding, projections: projections})
	return variant.(*Variant)
}

func (v *Variant) program(args reflect.Type) *Program {
	program, ok := v.programs.Load(args)
	if !ok {
		source := v.assemble(args)
		sum := sha1.Sum([]byte(source))
		program, _ = v.programs.LoadOrStore(args, &Program{Source: source, SHA: hex.EncodeToString(sum[:])})
	}
	return program.(*Program)
}

var requirePattern = regexp.MustCompile(`require\('(\w+)'\)`)

// assemble does the work of require, which Redis lacks: each module becomes a function
// that is called once, after those that it requires.
func (v *Variant) assemble(args reflect.Type) string {
	var program strings.Builder
	defined := make(map[string]bool)
	var resolve func(source string) string
	resolve = func(source string) string {
		return requirePattern.ReplaceAllStringFunc(source, func(call string) string {
			name := requirePattern.FindStringSubmatch(call)[1]
			if !defined[name] {
				defined[name] = true
				body := resolve(v.module(name))
				fmt.Fprintf(&program, "local module_%s = (function()\n%s\nend)()\n", name, body)
			}
			return "module_" + name
		})
	}
	script := resolve(file(strings.ToLower(args.Name())))
	fmt.Fprintf(&program, "%sreturn (function(...)\n%s\nend)(args)\n", readerOf(args), script)
	return program.String()
}

// module returns a file of lua/lib, or one of the three modules that are not files.
func (v *Variant) module(name string) string {
	switch name {
	case "encoding":
		return file("lib/" + strings.ToLower(string(v.encoding)))
	case "projections":
		return luaList(v.projections, "(function()\n%s\nend)()")
	case "tableKinds":
		return luaList(keys.TableKinds(), "'%s'")
	}
	return file("lib/" + name)
}

func luaList[T any](items []T, format string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprintf(format, item)
	}
	return "return { " + strings.Join(texts, ", ") + " }"
}

func file(name string) string {
	source, err := files.ReadFile("lua/" + name + ".lua")
	if err != nil {
		panic(err)
	}
	return string(source)
}
