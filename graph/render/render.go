// Package render writes a resolved value as JSON straight from its selection, compiled once.
//
// gqlgen spends a context and several allocations on every field, and a goroutine on every element of
// a list. A writer spends none. It knows nothing of errors: it only gives up, and gqlgen does the job.
package render

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Output is JSON being written.
type Output struct {
	bytes.Buffer
	// Context is for fields that read the store or have a resolver.
	Context context.Context
	// Failed is set by a field that cannot be written.
	Failed bool

	// keepsUpTo is the size past which the bytes are dropped, and only counted.
	keepsUpTo int
	dropped   int
}

// Writer writes a value.
type Writer[T any] func(*Output, T)

// Type makes the writer of a selection. It returns nil if that has a field which it cannot write.
type Type[T any] func(Selection) Writer[T]

// Fields are the fields of an object that can be written, by name.
type Fields[T any] map[string]Type[*T]

// Object returns the type of an object.
func Object[T any](name string, fields Fields[T]) Type[*T] {
	return unlessResolved(func(s Selection) Writer[*T] {
		if s.typ.NamedType != name {
			return nil
		}
		object := s.schema.Types[name]
		collected := s.fieldsOf(object)
		keys, writers := make([]string, len(collected)), make([]Writer[*T], len(collected))
		for i, field := range collected {
			if writers[i] = fields.writer(s, object, field); writers[i] == nil {
				return nil
			}
			if keys[i] = `"` + field.Alias + `":`; i > 0 { // a name needs no escaping
				keys[i] = "," + keys[i]
			}
		}
		nonNull := s.typ.NonNull
		return func(out *Output, value *T) {
			if value == nil {
				out.writeNull(nonNull)
				return
			}
			out.WriteByte('{')
			for i, write := range writers {
				out.WriteString(keys[i])
				if write(out, value); out.Len() > out.keepsUpTo {
					out.dropped += out.Len()
					out.Reset()
				}
			}
			out.WriteByte('}')
		}
	})
}

func (f Fields[T]) writer(parent Selection, object *ast.Definition, field graphql.CollectedField) Writer[*T] {
	if field.Name == "__typename" {
		return func(out *Output, _ *T) { writeString(out, object.Name) }
	}
	definition := object.Fields.ForName(field.Name)
	if f[field.Name] == nil || !isPlain(field, definition) {
		return nil
	}
	s := parent.below(field, definition)
	s.hasResolver = s.schema.HasResolver(object.Name, field.Name)
	return f[field.Name](s)
}

// List returns the type of a list.
func List[T any](element Type[T]) Type[[]T] {
	return func(s Selection) Writer[[]T] {
		nullable := !s.typ.NonNull
		s.typ = s.typ.Elem
		return wrap(element, func(write Writer[T], out *Output, values []T) {
			if values == nil && nullable {
				out.writeNull(false)
				return
			}
			out.WriteByte('[')
			for i, value := range values {
				if i > 0 {
					out.WriteByte(',')
				}
				if write(out, value); out.Failed {
					return
				}
			}
			out.WriteByte(']')
		})(s)
	}
}

// Optional returns the type of a scalar that is behind a pointer.
func Optional[T any](scalar Type[T]) Type[*T] {
	return func(s Selection) Writer[*T] {
		nonNull := s.typ.NonNull
		return wrap(scalar, func(write Writer[T], out *Output, value *T) {
			if value == nil {
				out.writeNull(nonNull)
			} else {
				write(out, *value)
			}
		})(s)
	}
}

// writeNull gives up where null is an error, which is gqlgen's to report.
func (out *Output) writeNull(isError bool) {
	out.Failed = out.Failed || isError
	out.WriteString("null")
}
