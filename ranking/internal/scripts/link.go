package scripts

import (
	"fmt"
	"regexp"
	"strings"
)

// Redis has no require, and keeps nothing of a script from one call to the next: every table and function is
// made anew. So a module becomes a block, its exports become locals, and what nothing calls is left out.
// These patterns rely on a module's top level being the lines that are not indented.
var (
	commentPattern  = regexp.MustCompile(`(?m)^ *--.*$`)
	requirePattern  = regexp.MustCompile(`require\('(\w+)'\)`)
	returnPattern   = regexp.MustCompile(`(?m)^return `)
	functionPattern = regexp.MustCompile(`(?m)^(?:local )?function (\w+)\((?:.* end$|.*\n(?:(?: .*)?\n)*end$)`)
	wordPattern     = regexp.MustCompile(`\w+`)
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
	for _, name := range withExports {
		program = regexp.MustCompile(`([^.\w])(?:module_)?`+name+`\.(\w)`).ReplaceAllString(program, "${1}"+name+"__$2")
	}
	program = withoutUnusedFunctions(program)

	var exports strings.Builder
	for _, export := range exportPattern.FindAllStringSubmatch(program, -1) {
		exports.WriteString("local " + export[1] + " ")
	}
	return exports.String() + "\n" + program
}

func withoutUnusedFunctions(program string) string {
	uses := make(map[string]int)
	for _, word := range wordPattern.FindAllString(program, -1) {
		uses[word]++
	}
	shorter := functionPattern.ReplaceAllStringFunc(program, func(function string) string {
		if uses[functionPattern.FindStringSubmatch(function)[1]] == 1 {
			return ""
		}
		return function
	})
	if shorter == program {
		return program
	}
	return withoutUnusedFunctions(shorter)
}
