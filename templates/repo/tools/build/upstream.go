package main

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// upstreamFiles is what we ship of upstream's package.
type upstreamFiles struct {
	executable string
	notices    []string
}

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|third.?party)`)

// upstream gives the pinned provider for a platform, fetched and verified on first use.
func (p *project) upstream(ctx context.Context, target platform) (upstreamFiles, error) {
	if p.Upstream.Binary != "" {
		return p.loneExecutable(target)
	}
	// The key covers the pins, so that a changed lock is verified again.
	key := sha256.Sum256([]byte(fmt.Sprint(p.Upstream.Address, " ", p.Upstream.Version, p.Upstream.Checksums)))
	dir := filepath.Join("bin", ".upstream", fmt.Sprintf("%s-%x", target, key[:8]))
	if !exists(dir) {
		if err := p.fetchInto(ctx, target, dir); err != nil {
			return upstreamFiles{}, err
		}
	}
	return upstreamFiles{filepath.Join(dir, p.upstreamFile(target)), notices(dir)}, nil
}

func (p *project) fetchInto(ctx context.Context, target platform, dir string) error {
	say("Fetching %s %s for %s", p.Upstream.Address, p.Upstream.Version, target)
	if len(p.Upstream.Checksums) == 0 {
		say("warning: tfbridge.lock pins no checksums; `tfbridge regenerate --upstream-version %s` records them", p.Upstream.Version)
	}
	work, err := os.MkdirTemp("", "tfbridge-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	found, err := p.locate(ctx, work, target)
	if err != nil {
		return err
	}

	var content fs.FS = os.DirFS(found.path)
	if found.packed() {
		archive, err := zip.OpenReader(found.path)
		if err != nil {
			return fmt.Errorf("%s: %w", found.path, err)
		}
		defer archive.Close()
		content = archive
	}
	if !found.verified {
		if err := p.verify(found, content); err != nil {
			return err
		}
	}

	older, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), target.String()+"-*"))
	for _, path := range older {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	partial := dir + ".partial"
	defer os.RemoveAll(partial)
	if err := p.unpack(content, target, partial); err != nil {
		return fmt.Errorf("%s: %w", found.path, err)
	}
	return os.Rename(partial, dir)
}

// unpack copies the executable and the licence files from the top of a package.
func (p *project) unpack(content fs.FS, target platform, dir string) error {
	entries, err := fs.ReadDir(content, ".")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	executable := filepath.Join(dir, p.upstreamFile(target))
	for _, entry := range entries {
		name := entry.Name()
		write := func(out io.Writer) error { return readEntry(out, content, name) }
		// As in Terraform, the first file with the right name is the provider.
		rest, named := strings.CutPrefix(name, p.upstreamStem())
		switch {
		case entry.IsDir() || filepath.Base(name) != name:
		case named && (rest == "" || rest[0] == '_' || rest[0] == '.') && !exists(executable):
			err = replaceFile(executable, 0o755, write)
		case noticeName.MatchString(name):
			err = replaceFile(filepath.Join(dir, name), 0o644, write)
		}
		if err != nil {
			return err
		}
	}
	if !exists(executable) {
		return fmt.Errorf("the package holds no executable named %s", p.upstreamStem())
	}
	return nil
}

// notices lists the licence files at the top of a folder.
func notices(dir string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// loneExecutable checks the executable that the config names.
func (p *project) loneExecutable(target platform) (upstreamFiles, error) {
	path := filepath.FromSlash(p.Upstream.Binary)
	const again = "`tfbridge regenerate --provider-binary FILE` reads and pins another executable"
	sum, err := fileChecksum(path)
	if err != nil {
		return upstreamFiles{}, withHint(fmt.Errorf("cannot read `upstream.binary` of tfbridge.toml: %w", err), again)
	}
	if len(p.Upstream.Checksums) > 0 && !slices.Contains(p.Upstream.Checksums, "sha256:"+sum) {
		return upstreamFiles{}, withHint(mismatch(path, "sha256:"+sum), again)
	}
	if built := builtFor(path); built != target {
		if other, ok := target.emulated(); !ok || built != other {
			return upstreamFiles{}, withHint(fmt.Errorf("%s is built for %s, not %s", path, built, target),
				"to serve several platforms, put the provider in a filesystem mirror and remove `upstream.binary`")
		}
	}
	return upstreamFiles{executable: path}, nil
}

// builtFor reads the platform from a Go executable. Any other is taken to be for this machine.
func builtFor(path string) platform {
	built := host
	if info, err := buildinfo.ReadFile(path); err == nil {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "GOOS":
				built.os = setting.Value
			case "GOARCH":
				built.arch = setting.Value
			}
		}
	}
	return built
}
