package main

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// licensesDir holds licence texts that the project adds to every archive.
const licensesDir = "licenses"

// member is a file of a release archive.
type member struct {
	name, source string
	mode         int64
}

func (p *project) requirePin() error {
	if p.Upstream.Version != "" {
		return nil
	}
	return withHint(errors.New("cannot release: no upstream version is pinned"),
		"run `tfbridge regenerate --upstream-version VERSION`")
}

// dist writes an archive per platform into dist, named as Pulumi's downloader expects.
func (p *project) dist(ctx context.Context, names []string) error {
	targets, err := p.platforms(names)
	if err = errors.Join(err, p.requirePin()); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll("bin", 0o755), os.MkdirAll("dist", 0o755)); err != nil {
		return err
	}
	if os.Getenv(p.Upstream.Variable) != "" && !p.linked() {
		say("note: a release holds the pinned provider, not the one in %s", p.Upstream.Variable)
	}
	if err := tidy(ctx); err != nil {
		return err
	}
	// All fetching comes first: it is quick, and may fail.
	contents := map[platform][]member{}
	for _, target := range targets {
		if contents[target], err = p.companions(ctx, target); err != nil {
			return err
		}
	}
	work, err := os.MkdirTemp("", "tfbridge-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	for _, target := range targets {
		plugin := member{p.pluginFile(target), filepath.Join(work, "plugin"), 0o755}
		if err := p.compile(ctx, target, plugin.source); err != nil {
			return err
		}
		path := filepath.Join("dist", fmt.Sprintf("pulumi-resource-%s-v%s-%s.tar.gz", p.Name, p.Version, target))
		members := append([]member{plugin}, contents[target]...)
		if err := replaceFile(path, 0o644, func(out io.Writer) error { return pack(out, members) }); err != nil {
			return err
		}
		fmt.Println(filepath.ToSlash(path))
	}
	return nil
}

// companions lists what goes into an archive beside the plugin: upstream's executable and the licences.
func (p *project) companions(ctx context.Context, target platform) ([]member, error) {
	var members []member
	var upstreamNotices []string
	if p.linked() {
		upstreamNotices = p.moduleNotices(ctx)
	} else {
		found, err := p.upstream(ctx, target)
		if err != nil {
			return nil, err
		}
		members = append(members, member{p.upstreamFile(target), found.executable, 0o755})
		upstreamNotices = found.notices
	}
	for _, path := range notices(".") {
		members = append(members, member{path, path, 0o644})
	}
	for _, path := range upstreamNotices {
		members = append(members, member{licensesDir + "/" + p.upstreamStem() + "/" + filepath.Base(path), path, 0o644})
	}
	if !exists(licensesDir) {
		if len(upstreamNotices) == 0 {
			say("warning: upstream comes with no licence file for %s; put a copy in %s/, which every archive includes", target, licensesDir)
		}
		return members, nil
	}
	err := filepath.WalkDir(licensesDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			members = append(members, member{filepath.ToSlash(path), path, 0o644})
		}
		return err
	})
	return members, err
}

// moduleNotices lists the licence files of the Go module that is linked in.
func (p *project) moduleNotices(ctx context.Context) []string {
	dir, err := exec.CommandContext(ctx, "go", "list", "-C", "provider", "-m", "-f={{.Dir}}", "--", p.Upstream.Module).Output()
	if err != nil {
		return nil
	}
	return notices(strings.TrimSpace(string(dir)))
}

// pack writes a gzipped tar whose bytes depend on nothing but the members.
func pack(out io.Writer, members []member) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	packed := map[string]bool{}
	for _, m := range members {
		if packed[m.name] {
			continue
		}
		packed[m.name] = true
		info, err := os.Stat(m.source)
		if err != nil {
			return err
		}
		header := tar.Header{Name: m.name, Mode: m.mode, Size: info.Size(), ModTime: time.Unix(0, 0)}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if err := readInto(archive, m.source); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
