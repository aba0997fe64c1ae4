// Inspect reads the source of a Go SDK.
//
//	inspect api DIR           a line for each exported name and signature
//	inspect parse DIR         every comment and identifier, as JSON
//	inspect table DIR IMPORT  the Go file that gives the observer the SDK's functions and types
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// source is a parsed file and its folder below the SDK's root.
type source struct {
	*ast.File
	folder string
}

func main() {
	sources := read(os.Args[2])
	switch os.Args[1] {
	case "api":
		api(sources)
	case "parse":
		parse(sources)
	case "table":
		table(sources, os.Args[3])
	}
}

func read(root string) (sources []source) {
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || path.Dir(name) == "internal" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ParseComments)
		sources = append(sources, source{file, path.Dir(name)})
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	return sources
}

func api(sources []source) {
	for _, file := range sources {
		line := func(parts ...string) { fmt.Println(file.folder, file.Name, strings.Join(parts, " ")) }
		for _, function := range functions(file) {
			receiver := ""
			if function.Recv != nil {
				receiver = types.ExprString(function.Recv.List[0].Type)
			}
			if receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				line("func", receiver, function.Name.Name, types.ExprString(function.Type))
			}
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
				for _, spec := range group.Specs {
					if spec := spec.(*ast.ValueSpec); spec.Names[0].IsExported() {
						line("const", spec.Names[0].Name, types.ExprString(spec.Values[0]))
					}
				}
			}
		}
		for _, spec := range typeSpecs(file) {
			var members []*ast.Field
			switch body := spec.Type.(type) {
			case *ast.StructType:
				line("struct", spec.Name.Name)
				members = body.Fields.List
			case *ast.InterfaceType:
				line("interface", spec.Name.Name)
				members = body.Methods.List
			default:
				line("type", spec.Name.Name, types.ExprString(body))
			}
			for _, member := range members {
				tag := ""
				if member.Tag != nil {
					tag = member.Tag.Value
				}
				if len(member.Names) == 0 || member.Names[0].IsExported() {
					line("member", spec.Name.Name, fmt.Sprint(member.Names), types.ExprString(member.Type), tag)
				}
			}
		}
	}
}

func parse(sources []source) {
	docs, identifiers := map[string]bool{}, map[string]bool{}
	for _, file := range sources {
		for _, group := range file.Comments {
			docs[group.Text()] = true
		}
		ast.Inspect(file.File, func(node ast.Node) bool {
			if identifier, ok := node.(*ast.Ident); ok {
				identifiers[identifier.Name] = true
			}
			return true
		})
	}
	parsed := map[string][]string{"docs": slices.Sorted(maps.Keys(docs)), "identifiers": slices.Sorted(maps.Keys(identifiers))}
	if err := json.NewEncoder(os.Stdout).Encode(parsed); err != nil {
		log.Fatal(err)
	}
}

func table(sources []source, root string) {
	imports := map[string]string{}
	var body strings.Builder
	for _, file := range sources {
		qualified := func(name *ast.Ident) string {
			if imports[file.folder] == "" {
				imports[file.folder] = fmt.Sprint("p", len(imports))
			}
			return imports[file.folder] + "." + name.Name
		}
		for _, function := range functions(file) {
			if function.Recv == nil {
				if key := purpose(function, file.folder); key != "" {
					fmt.Fprintf(&body, "functions[%q] = %s\n", key, qualified(function.Name))
				}
			}
		}
		for _, spec := range typeSpecs(file) {
			if _, isInterface := spec.Type.(*ast.InterfaceType); !isInterface {
				fmt.Fprintf(&body, "declare((*%s)(nil))\n", qualified(spec.Name))
			}
		}
	}
	fmt.Println("package main")
	for _, folder := range slices.Sorted(maps.Keys(imports)) {
		fmt.Printf("import %s %q\n", imports[folder], path.Join(root, folder))
	}
	fmt.Printf("func init() {\n%s}\n", body.String())
}

// purpose gives the action and the token that the function serves, by the call in its body that takes the token.
func purpose(function *ast.FuncDecl, folder string) (key string) {
	actions := map[string]string{"RegisterResource": "create", "ReadResource": "get", "Invoke": "invoke", "InvokeOutput": "invokeOutput"}
	ast.Inspect(function.Body, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || key != "" {
			return key == ""
		}
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			return true
		}
		action := actions[selector.Sel.Name]
		if folder == "config" && types.ExprString(selector.X) == "config" {
			action = "config"
		}
		for _, argument := range call.Args {
			if literal, ok := argument.(*ast.BasicLit); ok && action != "" && key == "" {
				text, _ := strconv.Unquote(literal.Value)
				key = action + " " + text
			}
		}
		return true
	})
	return key
}

func functions(file source) (exported []*ast.FuncDecl) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.IsExported() {
			exported = append(exported, function)
		}
	}
	return exported
}

func typeSpecs(file source) (exported []*ast.TypeSpec) {
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.TypeSpec); spec.Name.IsExported() {
					exported = append(exported, spec)
				}
			}
		}
	}
	return exported
}
