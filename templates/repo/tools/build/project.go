package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// project is what tfbridge wrote into project.json, from the config and the lock.
type project struct {
	Name    string
	Version string
	Runtime string
	// Tag is the Git tag of this version.
	Tag string
	// Directory is the project's folder in its repository, or ".".
	Directory string
	Obstacles []obstacle
	Limits    []sizeLimit

	Upstream struct {
		// Address is host/namespace/type.
		Address string
		// Version is empty while the project is unpinned.
		Version string
		// Variable names the environment variable that supplies an executable.
		Variable string
		// Binary is the path of an executable that is in no registry.
		Binary string
		// Module is the Go module that the linked runtime imports.
		Module    string
		Checksums []string
		// Tools are the programs that can fetch the provider, the preferred one first.
		Tools []string
	}
}

// openProject reads project.json and moves to the project's root, to which all other paths are relative.
func openProject() (*project, error) {
	data, err := os.ReadFile("project.json")
	if err != nil {
		return nil, withHint(err, "run `make`, or `go run -C tools/build .`, in the project's folder")
	}
	var p project
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, withHint(fmt.Errorf("tools/build/project.json: %w", err), "`tfbridge regenerate --force` restores it")
	}
	return &p, os.Chdir(filepath.Join("..", ".."))
}

func (p *project) linked() bool {
	return p.Runtime == "linked"
}

func (p *project) pluginFile(target platform) string {
	return "pulumi-resource-" + p.Name + target.suffix()
}

// upstreamStem is how the name of upstream's executable starts.
func (p *project) upstreamStem() string {
	return "terraform-provider-" + p.Upstream.Address[strings.LastIndex(p.Upstream.Address, "/")+1:]
}

// upstreamFile is the name under which the plugin looks for upstream's executable beside itself.
func (p *project) upstreamFile(target platform) string {
	return p.upstreamStem() + target.suffix()
}

type platform struct{ os, arch string }

var (
	host = platform{runtime.GOOS, runtime.GOARCH}

	// pulumiPlatforms are those for which Pulumi's CLI downloads plugins.
	pulumiPlatforms = []platform{
		{"linux", "amd64"}, {"linux", "arm64"},
		{"darwin", "amd64"}, {"darwin", "arm64"},
		{"windows", "amd64"}, {"windows", "arm64"},
	}
)

// String spells the platform as Pulumi does.
func (t platform) String() string {
	return t.os + "-" + t.arch
}

// terraform spells the platform as Terraform does.
func (t platform) terraform() string {
	return t.os + "_" + t.arch
}

func (t platform) suffix() string {
	if t.os == "windows" {
		return ".exe"
	}
	return ""
}

// emulated is the other platform whose executables this one runs, if there is any.
func (t platform) emulated() (platform, bool) {
	return platform{t.os, "amd64"}, t.arch == "arm64" && t.os != "linux"
}

// platforms reads a list of platform names. An empty list stands for all that can be released.
func (p *project) platforms(names []string) ([]platform, error) {
	if len(names) == 0 {
		if p.Upstream.Binary != "" && !p.linked() {
			return []platform{host}, nil
		}
		return pulumiPlatforms, nil
	}
	var targets []platform
	for _, name := range names {
		system, arch, _ := strings.Cut(name, "-")
		target := platform{system, arch}
		if name == "host" {
			target = host
		}
		if !slices.Contains(pulumiPlatforms, target) {
			return nil, withHint(fmt.Errorf("unknown platform `%s`", name), "choose `host`, or from %v", pulumiPlatforms)
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets, nil
}

// printPlatforms writes the platforms as a JSON array, from which the release workflow makes its matrix.
func (p *project) printPlatforms(names []string) error {
	targets, err := p.platforms(names)
	if err != nil {
		return err
	}
	var spelled []string
	for _, target := range targets {
		spelled = append(spelled, target.String())
	}
	return json.NewEncoder(os.Stdout).Encode(spelled)
}
