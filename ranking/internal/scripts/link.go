package scripts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Redis has no require, and keeps nothing of a script from one call to the next: every table and function is
// made anew. So a module becomes a block, its exports become locals, and what nothing calls is left out.
// These patterns rely on a module's top level being the lines that are not indented.
var (
	commentPattern  = regexp.MustCompile(`(?m)^ *--.*$`)
	requirePattern  = regexp.MustCompile(`require\('(\w+)'\)`)
	returnPattern   = regexp.MustCompile(`(?m)^return `)
	functionPattern = regexp.MustCompile(`(?m)^(?:local )?function (\w+)\((?:.* end$|.*\n(?:(?: .*)?\n)*end$)`)
	exportPattern   = regexp.MustCompile(`(?m)^(?:function )?([a-z]\w*__\w+)`)
)

// link returns one program of a script and the modules that it requires. The reader defines args.
func link(reader, script string, module func(name string) string) string {
	var blocks strings.Builder
	var withExports []string
	linked := make(map[string]bool)
	var resolve func(source string) string
	resolve = func(source string) string {
		return requirePattern.ReplaceAllStringFunc(commentPattern.ReplaceAllString(source, ""), func(call string) string {
			name := requirePattern.FindStringSubmatch(call)[1]
			if !linked[name] {
				linked[name] = true
				body := resolve(module(name))
				if table := "local " + name + " = {}\n"; strings.Contains(body, table) {
					withExports = append(withExports, name)
					body = strings.NewReplacer(table, "", "\nreturn "+name+"\n", "").Replace(body)
				}
				fmt.Fprintf(&blocks, "local module_%s do\n%s\nend\n", name, returnPattern.ReplaceAllString(body, "module_"+name+" = "))
			}
			return "module_" + name
		})
	}
	script = resolve(strings.Replace(script, "local args = ...\n", "", 1))
	program := blocks.String() + reader + script
	if len(withExports) > 0 {
		use := regexp.MustCompile(`([^.\w])(?:module_)?(` + strings.Join(withExports, "|") + `)\.(\w)`)
		program = use.ReplaceAllString(program, "${1}${2}__$3")
	}
	program = withoutUnusedFunctions(program)

	var exports strings.Builder
	for _, export := range exportPattern.FindAllStringSubmatch(program, -1) {
		exports.WriteString("local " + export[1] + " ")
	}
	return exports.String() + "\n" + program
}

// withoutUnusedFunctions also drops those that only unused ones call.
func withoutUnusedFunctions(program string) string {
	uses := make(map[string]int)
	count := func(text string, by int) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			uses[word] += by
		}
	}
	count(program, 1)
	functions := functionPattern.FindAllStringSubmatch(program, -1)
	for {
		i := slices.IndexFunc(functions, func(function []string) bool { return uses[function[1]] == 1 })
		if i < 0 {
			return program
		}
		count(functions[i][0], -1)
		program, functions = strings.Replace(program, functions[i][0], "", 1), slices.Delete(functions, i, i+1)
	}
}
