package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// buildLog keeps the output of a failed Go command for `tfbridge doctor`.
const buildLog = "bin/build.log"

// provider builds the plugin for this machine into bin, with upstream's executable beside it.
func (p *project) provider(ctx context.Context) error {
	if err := os.MkdirAll("bin", 0o755); err != nil {
		return err
	}
	if !p.linked() {
		if err := p.placeUpstream(ctx); err != nil {
			return err
		}
	}
	if err := tidy(ctx); err != nil {
		return err
	}
	return p.compile(ctx, host, filepath.Join("bin", p.pluginFile(host)))
}

func (p *project) placeUpstream(ctx context.Context) error {
	beside := filepath.Join("bin", p.upstreamFile(host))
	if path := os.Getenv(p.Upstream.Variable); path != "" {
		if err := copyExecutable(path, beside); err != nil {
			return withHint(err, "set %s to the provider's executable, or unset it", p.Upstream.Variable)
		}
		return nil
	}
	if p.Upstream.Version == "" && p.Upstream.Binary == "" {
		if !exists(beside) {
			say("note: no upstream version is pinned, so the provider's executable is not fetched")
			say("hint: run `tfbridge regenerate --upstream-version VERSION`, or set %s to the executable", p.Upstream.Variable)
		}
		return nil
	}
	found, err := p.upstream(ctx, host)
	if err != nil {
		return withHint(err, "to build with an executable of your own, set %s to its path", p.Upstream.Variable)
	}
	return copyExecutable(found.executable, beside)
}

// install puts the build where Pulumi's CLI looks for plugins.
func (p *project) install(ctx context.Context) error {
	if err := p.provider(ctx); err != nil {
		return err
	}
	home := os.Getenv("PULUMI_HOME")
	if home == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return withHint(err, "set PULUMI_HOME")
		}
		home = filepath.Join(user, ".pulumi")
	}
	dir := filepath.Join(home, "plugins", "resource-"+p.Name+"-v"+p.Version)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	names := []string{p.pluginFile(host)}
	if !p.linked() && exists(filepath.Join("bin", p.upstreamFile(host))) {
		names = append(names, p.upstreamFile(host))
	}
	for _, name := range names {
		if err := copyExecutable(filepath.Join("bin", name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	// The CLI passes over a plugin while the mark of an unfinished download lies beside it.
	if err := os.RemoveAll(dir + ".partial"); err != nil {
		return err
	}
	say("Installed %s", dir)
	return nil
}

// tidy completes go.mod and go.sum. That covers a shim too, whose module may not resolve on its own.
func tidy(ctx context.Context) error {
	return goCommand(ctx, host, "mod", "tidy")
}

func (p *project) compile(ctx context.Context, target platform, output string) error {
	say("Building %s for %s (the first build takes some minutes)", p.pluginFile(target), target)
	output, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	return goCommand(ctx, target,
		"build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./cmd/pulumi-resource-"+p.Name)
}

func goCommand(ctx context.Context, target platform, args ...string) error {
	var log bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = "provider"
	command.Env = append(command.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch)
	command.Stdout = io.MultiWriter(os.Stderr, &log)
	command.Stderr = command.Stdout
	err := command.Run()
	if err == nil {
		return os.RemoveAll(buildLog)
	}
	err = errors.Join(fmt.Errorf("`go %s` failed: %w", args[0], err), os.WriteFile(buildLog, log.Bytes(), 0o644))
	return withHint(err, "`tfbridge doctor %s` explains the usual causes", buildLog)
}
