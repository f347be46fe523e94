package scripts

import (
	"fmt"
	"reflect"
	"strings"
)

// readerOf returns Lua that reads KEYS and ARGV into a local named args, which has the shape of that struct.
// A nil pointer becomes false. The Lua indexes them directly: a function call for each value would slow every score.
func readerOf(t reflect.Type) string {
	var r reader
	args := r.value(t)
	return fmt.Sprintf("local KEYS, ARGV, k0, a0 = KEYS, ARGV, 0, 0\n%slocal args = %s\n", &r.statements, args)
}

// reader knows a value's place as an offset from the end of the last part whose length varies.
// That part N leaves its value in the local vN, and its end in kN and aN.
type reader struct {
	statements            strings.Builder
	part, keys, arguments int
	parts                 int
}

// value returns an expression for the next value.
func (r *reader) value(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		if t == keyType {
			r.keys++
			return fmt.Sprintf("KEYS[k%d + %d]", r.part, r.keys)
		}
		return r.argument()
	case reflect.Int, reflect.Int64:
		return r.argument() + " + 0"
	case reflect.Bool:
		return r.argument() + " == '1'"
	case reflect.Pointer:
		return r.varying(t.Elem(), "false", "if "+r.argument()+" == '1' then", "")
	case reflect.Slice:
		return r.varying(t.Elem(), "{}", "for i = 1, "+r.argument()+" + 0 do", "[i]")
	case reflect.Struct:
		var fields []string
		for _, field := range reflect.VisibleFields(t) {
			if !field.Anonymous {
				fields = append(fields, luaName(field.Name)+" = "+r.value(field.Type))
			}
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	panic("a script cannot take a " + t.String())
}

func (r *reader) argument() string {
	r.arguments++
	return fmt.Sprintf("ARGV[a%d + %d]", r.part, r.arguments)
}

// varying writes a block that reads an item each time that it runs, and returns the local that gathers them.
func (r *reader) varying(item reflect.Type, empty, block, index string) string {
	r.parts++
	n := r.parts
	fmt.Fprintf(&r.statements, "local k%d, a%[1]d, v%[1]d = %s, %s\n%s\n", n, r.leaveFor(n), empty, block)
	value := r.value(item)
	fmt.Fprintf(&r.statements, "v%d%s = %s\nk%[1]d, a%[1]d = %[4]s\nend\n", n, index, value, r.leaveFor(n))
	return fmt.Sprintf("v%d", n)
}

// leaveFor returns the places reached in KEYS and ARGV, and counts from that part's end from now on.
func (r *reader) leaveFor(part int) string {
	places := fmt.Sprintf("k%d + %d, a%[1]d + %[3]d", r.part, r.keys, r.arguments)
	r.part, r.keys, r.arguments = part, 0, 0
	return places
}

func luaName(field string) string {
	if field == "ID" {
		return "id"
	}
	return strings.ToLower(field[:1]) + field[1:]
}
