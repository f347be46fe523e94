// Package scripts holds the Lua that runs in Redis, and each script's contract.
//
// A script is a struct here and the file of that name in lua. The file takes the struct's fields, by
// name, as its one argument, and requires what it needs from lua/lib. No other code counts KEYS or ARGV.
package scripts

import (
	"reflect"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// Call is a script with its arguments, which it points into until it has been sent.
type Call struct {
	*Program
	Keys []string
	Args []any
}

var anyBoard = VariantOf(ranking.Exact)

// For returns the call of a script that is the same for every board. It takes a pointer to the script's struct.
func For(args any) Call { return anyBoard.Call(args) }

// Call takes a pointer to a script's struct.
func (v *Variant) Call(args any) Call {
	value := reflect.ValueOf(args).Elem()
	call := Call{Program: v.program(value.Type()), Keys: make([]string, 0, 12), Args: make([]any, 0, 32)}
	call.add(value)
	return call
}

var (
	keyType     = reflect.TypeFor[keys.Key]()
	textPointer = reflect.TypeFor[*string]()
)

// add flattens a value in the order in which the Lua of [readerOf] reads it. Pointers save an allocation each.
func (c *Call) add(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == keyType {
			c.Keys = append(c.Keys, value.String())
		} else {
			c.Args = append(c.Args, value.Addr().Convert(textPointer).Interface())
		}
	case reflect.Pointer:
		if c.Args = append(c.Args, !value.IsNil()); !value.IsNil() {
			c.add(value.Elem())
		}
	case reflect.Slice:
		c.Args = append(c.Args, value.Len())
		for i := range value.Len() {
			c.add(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			c.add(value.Field(i))
		}
	default:
		c.Args = append(c.Args, value.Addr().Interface())
	}
}
