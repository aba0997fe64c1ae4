package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// build makes a value of the type from JSON, as a program would write it.
func build(typ reflect.Type, value any) reflect.Value {
	result := reflect.New(typ).Elem()
	switch typ.Kind() {
	case reflect.Interface:
		result.Set(buildInput(typ, value))
	case reflect.Pointer:
		result.Set(build(typ.Elem(), value).Addr())
	case reflect.Slice:
		result.Set(reflect.MakeSlice(typ, 0, 0))
		for _, element := range value.([]any) {
			result.Set(reflect.Append(result, build(typ.Elem(), element)))
		}
	case reflect.Map:
		result.Set(reflect.MakeMap(typ))
		for key, element := range value.(object) {
			result.SetMapIndex(reflect.ValueOf(key), build(typ.Elem(), element))
		}
	case reflect.Struct:
		fields := wireNames(typ)
		for name, element := range value.(object) {
			if fields[name] == "" {
				log.Fatalf("%v has no field for %s", typ, name)
			}
			field := result.FieldByName(fields[name])
			field.Set(build(field.Type(), element))
		}
	default:
		result.Set(reflect.ValueOf(value).Convert(typ))
	}
	return result
}

func buildInput(typ reflect.Type, value any) reflect.Value {
	if typ.NumMethod() == 0 {
		return reflect.ValueOf(value)
	}
	wrapper, _ := value.(object)
	inner, asOutput := wrapper["$output"]
	if asOutput {
		value = inner
	}
	if typ == reflect.TypeFor[pulumi.Input]() {
		return reflect.ValueOf(pulumi.Any(value))
	}
	stem := strings.TrimSuffix(typ.Name(), "Input")
	concrete := map[string]any{"Bool": pulumi.Bool(false), "Int": pulumi.Int(0), "Float64": pulumi.Float64(0), "String": pulumi.String("")}
	candidates := []reflect.Type{reflect.TypeOf(concrete[strings.TrimSuffix(stem, "Ptr")])}
	for _, name := range []string{stem, stem + "Args", strings.TrimSuffix(stem, "Ptr") + "Args"} {
		candidates = append(candidates, declared[typ.PkgPath()+"."+name])
	}
	for _, candidate := range candidates {
		if candidate != nil && candidate.Implements(typ) && !asOutput {
			return build(candidate, value)
		}
	}
	conversion, _ := typ.MethodByName("To" + stem + "Output")
	plain := reflect.Zero(conversion.Type.Out(0)).Interface().(pulumi.Output).ElementType()
	return reflect.ValueOf(pulumi.ToOutput(build(plain, value).Interface()))
}

// wireNames gives a struct's fields by their names on the wire. Arguments keep these on their element type.
func wireNames(typ reflect.Type) map[string]string {
	if input, ok := reflect.Zero(typ).Interface().(pulumi.Input); ok {
		typ = input.ElementType()
	}
	names := map[string]string{}
	for i := range typ.NumField() {
		if field := typ.Field(i); field.Tag.Get("pulumi") != "" && field.IsExported() {
			names[field.Tag.Get("pulumi")] = field.Name
		}
	}
	return names
}

func await(output pulumi.Output) internals.UnsafeAwaitOutputResult {
	return must(internals.UnsafeAwaitOutput(context.Background(), output))
}

// readAll reads a resource or a result, and checks every getter below it on the way.
func readAll(value reflect.Value) (properties object, isSecret bool) {
	if output, ok := value.Interface().(pulumi.Output); ok {
		checkGetters(output)
		isSecret = await(output).Secret
	} else if resource, ok := value.Interface().(pulumi.Input); ok {
		checkGetters(pulumi.ToOutput(resource))
	}
	return read(value).(object), isSecret
}

// read gives a value as JSON, without nulls.
func read(value reflect.Value) any {
	if !value.IsValid() || (value.Kind() >= reflect.Interface && value.Kind() <= reflect.Slice && value.IsNil()) {
		return nil
	}
	if output, ok := value.Interface().(pulumi.Output); ok {
		return read(reflect.ValueOf(await(output).Value))
	}
	entries := object{}
	switch value.Kind() {
	case reflect.Interface, reflect.Pointer:
		return read(value.Elem())
	case reflect.Slice:
		list := []any{}
		for i := range value.Len() {
			list = append(list, read(value.Index(i)))
		}
		return list
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entries[key.String()] = read(value.MapIndex(key))
		}
	case reflect.Struct:
		for wire, field := range wireNames(value.Type()) {
			if element := read(value.FieldByName(field)); element != nil {
				entries[wire] = element
			}
		}
	default:
		return value.Interface()
	}
	return entries
}

var conversion = regexp.MustCompile(`^(To.*Output|Elem)$`)

// checkGetters panics unless the output's getters give just the parts of its value, and its conversions the whole.
func checkGetters(output pulumi.Output) {
	receiver := reflect.ValueOf(output)
	whole := read(receiver)
	if declared[receiver.Type().PkgPath()+"."+receiver.Type().Name()] == nil {
		return
	}
	var wanted, found []string
	get := func(method reflect.Value, arguments ...reflect.Value) {
		part := method.Call(arguments)[0]
		checkGetters(part.Interface().(pulumi.Output))
		if value := read(part); value != nil {
			found = append(found, text(value))
		}
	}
	switch whole := whole.(type) {
	case []any:
		for i, element := range whole {
			wanted = append(wanted, text(element))
			get(receiver.MethodByName("Index"), reflect.ValueOf(pulumi.Int(i)))
		}
	case object:
		for key, element := range whole {
			wanted = append(wanted, text(element))
			if output.ElementType().Kind() == reflect.Map {
				get(receiver.MethodByName("MapIndex"), reflect.ValueOf(pulumi.String(key)))
			}
		}
	}
	for i := range receiver.NumMethod() {
		method, name := receiver.Method(i), receiver.Type().Method(i).Name
		if method.Type().NumIn() > 0 || !method.Type().Out(0).Implements(reflect.TypeFor[pulumi.Output]()) {
			continue
		}
		if !conversion.MatchString(name) {
			get(method)
		} else if converted := read(method.Call(nil)[0]); whole != nil && text(converted) != text(whole) {
			panic(fmt.Sprintf("%T.%s gives %v for %v", output, name, converted, whole))
		}
	}
	slices.Sort(wanted)
	slices.Sort(found)
	if !slices.Equal(wanted, found) {
		panic(fmt.Sprintf("the getters of %T give %v for %v", output, found, wanted))
	}
}

func text(value any) string {
	return string(must(json.Marshal(value)))
}
