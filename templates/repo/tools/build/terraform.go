package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// location is a package of the provider: a zip archive or a folder.
type location struct {
	path string
	// verified is set where Terraform has already held the package against the pins.
	verified bool
}

func (l location) packed() bool {
	return strings.HasSuffix(strings.ToLower(l.path), ".zip")
}

// locate has terraform or tofu find the package for a platform, working in the empty folder work.
//
// A filesystem mirror that has the version is final: the registry is not asked for a platform that it lacks.
func (p *project) locate(ctx context.Context, work string, target platform) (location, error) {
	tool, err := p.findTool()
	if err != nil {
		return location{}, err
	}
	if err := p.writeConfiguration(work); err != nil {
		return location{}, err
	}
	cli := terraform{ctx, tool, work}

	mirrored, initErr := p.search(cli)

	find := func(target platform) (location, error) {
		switch path, ok := mirrored[target.terraform()]; {
		case ok:
			return location{path: path}, nil
		case len(mirrored) > 0:
			return location{}, withHint(
				fmt.Errorf("the mirror has %s %s, but not for %s; it has:\n%s", p.Upstream.Address, p.Upstream.Version, target.terraform(), listing(mirrored)),
				"add that package and run `tfbridge regenerate --upstream-version %s`, or leave the platform out with PLATFORMS", p.Upstream.Version)
		case isChecksumError(initErr):
			return location{}, p.withPinHint(initErr)
		case initErr != nil:
			return location{}, initErr
		case target == host:
			path := filepath.Join(work, ".terraform", "providers", p.Upstream.Address, p.Upstream.Version, host.terraform())
			return location{path: path, verified: true}, nil
		default:
			// `init` installs for this machine only.
			name := fmt.Sprintf("%s_%s_%s.zip", p.upstreamStem(), p.Upstream.Version, target.terraform())
			return location{path: filepath.Join(work, "packed", p.Upstream.Address, name)},
				cli.run("providers", "mirror", "-platform="+target.terraform(), "packed")
		}
	}
	found, err := find(target)
	if other, ok := target.emulated(); ok && err != nil {
		if found, otherErr := find(other); otherErr == nil {
			say("warning: upstream has no package for %s; using that for %s, which runs there under emulation", target, other)
			return found, nil
		}
	}
	return found, err
}

// search runs `init`, and returns the packages of the mirrors that serve the release.
//
// Those are the local mirrors if they have it for this machine, and otherwise the tool's own sources.
// tfbridge pins the checksums by the same rule.
func (p *project) search(cli terraform) (map[string]string, error) {
	dirs := localMirrors()
	if len(dirs) == 0 {
		return p.initialize(cli, nil)
	}
	local, err := p.initialize(cli, dirs)
	if err == nil || local[host.terraform()] != "" {
		return local, err
	}
	mirrored, err := p.initialize(cli, nil)
	// Nothing has it for this machine, but a local mirror may have what another machine pinned.
	if err != nil && len(mirrored) == 0 && !isChecksumError(err) {
		return local, err
	}
	return mirrored, err
}

func isChecksumError(err error) bool {
	return err != nil && strings.Contains(err.Error(), "checksum")
}

func listing(packages map[string]string) string {
	var lines []string
	for _, path := range packages {
		lines = append(lines, "  "+path)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func (p *project) findTool() (string, error) {
	names := p.Upstream.Tools
	if chosen := os.Getenv("TFBRIDGE_TERRAFORM"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", withHint(fmt.Errorf("cannot fetch %s: `%s` is not installed", p.Upstream.Address, strings.Join(names, "` or `")),
		"install Terraform or OpenTofu, or set TFBRIDGE_TERRAFORM to its path")
}

// writeConfiguration asks for the pinned version, and hands the pins to Terraform in its own lock file.
func (p *project) writeConfiguration(work string) error {
	type object = map[string]any
	requirement := object{"source": p.Upstream.Address, "version": p.Upstream.Version}
	configuration, err := json.Marshal(object{"terraform": object{"required_providers": object{"upstream": requirement}}})
	if err != nil {
		return err
	}
	var hashes strings.Builder
	for _, sum := range p.Upstream.Checksums {
		fmt.Fprintf(&hashes, "    %q,\n", sum)
	}
	lock := fmt.Sprintf("provider %q {\n  version = %q\n", p.Upstream.Address, p.Upstream.Version)
	if hashes.Len() > 0 {
		lock += "  hashes = [\n" + hashes.String() + "  ]\n"
	}
	return errors.Join(
		os.WriteFile(filepath.Join(work, "main.tf.json"), configuration, 0o644),
		os.WriteFile(filepath.Join(work, ".terraform.lock.hcl"), []byte(lock+"}\n"), 0o644))
}

// localMirrors lists the mirrors that Terraform cannot see from a temporary folder.
func localMirrors() []string {
	candidates := append(filepath.SplitList(os.Getenv("TFBRIDGE_MIRROR")), filepath.Join("terraform.d", "plugins"))
	// A shared folder such as /tmp may hold anyone's files.
	if parent, err := os.Stat(".."); err == nil && (runtime.GOOS == "windows" || parent.Mode()&0o002 == 0) {
		candidates = append(candidates, filepath.Join("..", "terraform.d", "plugins"))
	}
	var dirs []string
	for _, candidate := range candidates {
		if dir, err := filepath.Abs(candidate); err == nil && exists(candidate) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

var sighting = regexp.MustCompile(`SearchLocalDirectory: found (\S+) v(\S+) for (\S+) at ([^\r\n]+)`)

// initialize runs `init` and returns the packages, by platform, that it saw in filesystem mirrors.
//
// No command lists those, so they come from the trace log. They are known even if `init` fails.
func (p *project) initialize(cli terraform, pluginDirs []string) (map[string]string, error) {
	args := []string{"init", "-input=false", "-backend=false", "-no-color"}
	for _, dir := range pluginDirs {
		args = append(args, "-plugin-dir="+dir)
	}
	if err := os.RemoveAll(cli.log()); err != nil {
		return nil, err
	}
	err := cli.run(args...)
	data, _ := os.ReadFile(cli.log())
	log := string(data)
	mirrored := map[string]string{}
	for _, match := range sighting.FindAllStringSubmatch(log, -1) {
		address, version, platform, path := match[1], match[2], match[3], match[4]
		cached := strings.Contains(log, "including "+path+" as a candidate")
		if address == p.Upstream.Address && version == p.Upstream.Version && !cached && mirrored[platform] == "" {
			mirrored[platform] = filepath.FromSlash(path)
		}
	}
	return mirrored, err
}

type terraform struct {
	ctx  context.Context
	path string
	dir  string
}

func (t terraform) log() string {
	return filepath.Join(t.dir, "trace.log")
}

// Variables that are meant for the user's own configurations, and those that hold a path.
var (
	foreignVariable = regexp.MustCompile(`^TF_(CLI_ARGS|DATA_DIR|WORKSPACE|LOG|REATTACH_PROVIDERS|ENCRYPTION)`)
	pathVariables   = []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"}
)

func (t terraform) run(args ...string) error {
	command := exec.CommandContext(t.ctx, t.path, args...)
	command.Dir = t.dir
	command.Env = append(slices.DeleteFunc(command.Environ(), foreignVariable.MatchString),
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_LOG=trace", "TF_LOG_PATH="+t.log())
	for _, name := range pathVariables {
		if path, err := filepath.Abs(os.Getenv(name)); err == nil && os.Getenv(name) != "" {
			command.Env = append(command.Env, name+"="+path)
		}
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("`%s %s` failed: %w\n%s", filepath.Base(t.path), args[0], err, strings.TrimSpace(stderr.String()))
	}
	return nil
}
