package render

import "context"

// Field returns the type of a field whose value get finds in its parent.
// If the field has a resolver, which may check who is asking, it is left to gqlgen.
func Field[Parent, T any](fieldType Type[T], get func(Parent) T) Type[Parent] {
	return unlessResolved(wrap(fieldType, func(write Writer[T], out *Output, parent Parent) { write(out, get(parent)) }))
}

// Read is [Field] for a value that comes from the store.
func Read[Parent, T any](fieldType Type[T], read func(Parent, context.Context) (T, error)) Type[Parent] {
	return unlessResolved(Resolved(fieldType, func(ctx context.Context, parent Parent) (T, error) { return read(parent, ctx) }))
}

// Resolved returns the type of a field that has a resolver, which resolve must be.
func Resolved[Parent, T any](fieldType Type[T], resolve func(context.Context, Parent) (T, error)) Type[Parent] {
	return wrap(fieldType, func(write Writer[T], out *Output, parent Parent) {
		if value, err := resolve(out.Context, parent); err != nil {
			out.Failed = true
		} else {
			write(out, value)
		}
	})
}

func unlessResolved[T any](fieldType Type[T]) Type[T] {
	return func(s Selection) Writer[T] {
		if s.hasResolver {
			return nil
		}
		return fieldType(s)
	}
}

func wrap[Outer, Inner any](inner Type[Inner], around func(Writer[Inner], *Output, Outer)) Type[Outer] {
	return func(s Selection) Writer[Outer] {
		s.hasResolver = false
		write := inner(s)
		if write == nil {
			return nil
		}
		return func(out *Output, value Outer) { around(write, out, value) }
	}
}
