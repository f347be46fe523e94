package scripts

import (
	"crypto/sha1"
	"embed"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

//go:embed lua
var files embed.FS

// Program is a script with the modules that it requires, as Redis takes it.
type Program struct{ Name, Source, SHA string }

// Variant builds scripts for boards of one encoding and set of features, so that none pays for what it does not use.
type Variant struct {
	encoding             ranking.Encoding
	modules, projections []string
	programs             sync.Map // by the type of the arguments
}

var variants sync.Map

// VariantOf takes the names of the features' modules. commit.lua calls the project function of those that have one.
func VariantOf(encoding ranking.Encoding, modules ...string) *Variant {
	id := fmt.Sprint(encoding, modules)
	variant, ok := variants.Load(id)
	if !ok {
		cannotProject := func(name string) bool { return !strings.Contains(file("lib/"+name), "function "+name+".project(") }
		projections := slices.DeleteFunc(slices.Clone(modules), cannotProject)
		variant, _ = variants.LoadOrStore(id, &Variant{encoding: encoding, modules: modules, projections: projections})
	}
	return variant.(*Variant)
}

// program links a script once, however many callers first need it together.
func (v *Variant) program(args reflect.Type) *Program {
	linked, ok := v.programs.Load(args)
	if !ok {
		linked, _ = v.programs.LoadOrStore(args, sync.OnceValue(func() *Program {
			name := strings.ToLower(args.Name())
			source := link(readerOf(args), file(name), v.module)
			sum := sha1.Sum([]byte(source))
			return &Program{Name: name, Source: source, SHA: hex.EncodeToString(sum[:])}
		}))
	}
	return linked.(func() *Program)()
}

// module returns a file of lua/lib, or one of the modules that are not files.
func (v *Variant) module(name string) string {
	switch name {
	case "encoding":
		return file("lib/" + strings.ToLower(string(v.encoding)))
	case "commit":
		if len(v.projections) == 0 {
			return "return require('entries').apply"
		}
	case "attempts", "events": // a script calls these only if its arguments ask for it
		if !slices.Contains(v.modules, name) {
			return "return false"
		}
	case "projections":
		return luaList(v.projections, "require('%s').project")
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
