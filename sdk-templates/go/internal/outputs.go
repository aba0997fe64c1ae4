package internal

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// The getters of all output types share the functions below. A closure per getter would do the same,
// and cost the compiler far more on a large provider.

var anyType = reflect.TypeOf((*any)(nil)).Elem()

// derive applies pick to the value of from. The output that it returns is the one registered for the type to.
func derive(ctx context.Context, from pulumi.Output, to reflect.Type, pick func(reflect.Value) reflect.Value) pulumi.Output {
	contextType := reflect.TypeOf((*context.Context)(nil)).Elem()
	signature := reflect.FuncOf([]reflect.Type{contextType, from.ElementType()}, []reflect.Type{to}, false)
	applier := reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		if picked := pick(args[1]); picked.IsValid() {
			return []reflect.Value{picked}
		}
		return []reflect.Value{reflect.Zero(to)}
	})
	return from.ApplyTWithContext(ctx, applier.Interface())
}

// Field gives a field of the output of a struct.
func Field(of pulumi.Output, name string) pulumi.Output {
	field, _ := of.ElementType().FieldByName(name)
	return derive(context.Background(), of, field.Type, func(value reflect.Value) reflect.Value {
		return value.FieldByIndex(field.Index)
	})
}

// ResourceField gives a property of the output of a resource.
func ResourceField(of pulumi.Output, name string) pulumi.Output {
	field, _ := of.ElementType().Elem().FieldByName(name)
	return derive(context.Background(), of, field.Type, func(resource reflect.Value) reflect.Value {
		return resource.Elem().FieldByIndex(field.Index)
	})
}

// OptionalField gives a field of the output of a pointer to a struct, as a type that can be nil.
func OptionalField(of pulumi.Output, name string) pulumi.Output {
	field, _ := of.ElementType().Elem().FieldByName(name)
	to := field.Type
	if kind := to.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map && to != anyType {
		to = reflect.PointerTo(to)
	}
	return derive(context.Background(), of, to, func(pointer reflect.Value) reflect.Value {
		if pointer.IsNil() {
			return reflect.Value{}
		}
		value := pointer.Elem().FieldByIndex(field.Index)
		if to != field.Type {
			return value.Addr()
		}
		return value
	})
}

// Elem gives what the output of a pointer points to, or the zero value.
func Elem(of pulumi.Output) pulumi.Output {
	return derive(context.Background(), of, of.ElementType().Elem(), reflect.Value.Elem)
}

// Pointer gives the output of a pointer to the input's value.
func Pointer(ctx context.Context, to pulumi.Input) pulumi.Output {
	output := pulumi.ToOutputWithContext(ctx, to)
	return derive(ctx, output, reflect.PointerTo(to.ElementType()), pointerTo)
}

func pointerTo(value reflect.Value) reflect.Value {
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return pointer
}

// Element gives an element of the output of a list or map. A key that the map lacks gives the zero value.
func Element(of pulumi.Output, key pulumi.Input) pulumi.Output {
	return derive(context.Background(), pulumi.All(of, key), of.ElementType().Elem(), func(both reflect.Value) reflect.Value {
		collection, key := both.Index(0).Elem(), both.Index(1).Elem()
		if collection.Kind() == reflect.Map {
			return collection.MapIndex(key)
		}
		return collection.Index(int(key.Int()))
	})
}
