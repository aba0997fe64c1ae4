package internal

import (
	"context"
	"os"
	"reflect"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Env gives the value of the first of the variables that is set, or nil.
func Env(names ...string) *string {
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			return &value
		}
	}
	return nil
}

// EnvBool is Env for a boolean. As with numbers, text that does not parse counts as unset.
func EnvBool(names ...string) *bool {
	return parsed(Env(names...), strconv.ParseBool)
}

// EnvInt is Env for an integer.
func EnvInt(names ...string) *int {
	return parsed(Env(names...), strconv.Atoi)
}

// EnvFloat64 is Env for a number.
func EnvFloat64(names ...string) *float64 {
	return parsed(Env(names...), func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func parsed[T any](text *string, parse func(string) (T, error)) *T {
	if text == nil {
		return nil
	}
	value, err := parse(*text)
	if err != nil {
		return nil
	}
	return &value
}

// Or gives value, or the fallback if that is nil.
func Or[T any](value *T, fallback T) *T {
	if value == nil {
		return &fallback
	}
	return value
}

// Fill gives a field that is zero its default, if there is one.
func Fill[T comparable](field, value *T) {
	var zero T
	if value != nil && *field == zero {
		*field = *value
	}
}

// Filled applies the Defaults method of each object in a value: plain, an input or an output, alone or in lists and maps.
func Filled[T any](value T) T {
	slot := reflect.ValueOf(&value).Elem()
	slot.Set(filled(slot))
	return value
}

func filled(value reflect.Value) reflect.Value {
	if value.Kind() != reflect.Struct && value.IsNil() {
		return value
	}
	if output, ok := value.Interface().(pulumi.Output); ok {
		return reflect.ValueOf(derive(context.Background(), output, output.ElementType(), filled))
	}
	switch value.Kind() {
	case reflect.Interface:
		return filled(value.Elem())
	case reflect.Pointer:
		return value.MethodByName("Defaults").Call(nil)[0]
	case reflect.Slice:
		list := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		for i := range value.Len() {
			list.Index(i).Set(filled(value.Index(i)))
		}
		return list
	case reflect.Map:
		entries := reflect.MakeMap(value.Type())
		for _, key := range value.MapKeys() {
			entries.SetMapIndex(key, filled(value.MapIndex(key)))
		}
		return entries
	default:
		return filled(pointerTo(value)).Elem()
	}
}
