// Command official-sdk gives the tests Pulumi's own opinion of a package schema.
//
//	official-sdk SCHEMA                   validates it
//	official-sdk SCHEMA OUT LANGUAGE...   also generates an SDK into OUT/LANGUAGE
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	"github.com/pulumi/pulumi/pkg/v3/codegen/dotnet"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	// The .NET generator downloads a logo. It gets an empty one, and no connection is opened.
	http.DefaultClient.Transport = emptyAnswers{}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type emptyAnswers struct{}

func (emptyAnswers) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func run(args []string) error {
	if len(args) == 0 || len(args) == 2 {
		return errors.New("usage: official-sdk SCHEMA [OUT LANGUAGE...]")
	}
	pkg, err := validate(args[0])
	if err != nil || len(args) == 1 {
		return err
	}
	for _, language := range args[2:] {
		files, err := generate(pkg, language)
		if err != nil {
			return err
		}
		for name, content := range files {
			path := filepath.Join(args[1], language, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
				return err
			}
		}
	}
	return nil
}

func validate(path string) (*schema.Package, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	// With no loader Pulumi would start a plugin host. Our schemas name no other package, so this one is never called.
	var unused struct{ schema.Loader }
	pkg, diagnostics, err := schema.BindSpec(spec, unused, schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	return pkg, errors.Join(diagnostics.Errs()...)
}

func generate(pkg *schema.Package, language string) (map[string][]byte, error) {
	const generator = "official-sdk"
	switch language {
	case "dotnet":
		return dotnet.GeneratePackage(generator, pkg, nil, nil)
	case "go":
		return golang.GeneratePackage(generator, pkg, nil)
	case "java":
		return java.GeneratePackage(generator, pkg, nil, nil, false, false)
	case "nodejs":
		return nodejs.GeneratePackage(generator, pkg, nil, nil, false, nil)
	case "python":
		return python.GeneratePackage(generator, pkg, nil, nil)
	}
	return nil, fmt.Errorf("there is no generator for %q", language)
}
