package main

import (
	"compress/flate"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// obstacle is a setting that tfbridge has found to be in the way of a release.
type obstacle struct {
	Cause, Fix string
	// Refuses is false for what only some ways of releasing need.
	Refuses bool
	// Renames says that the fix changes what programs import, which `regenerate` has to be allowed to do.
	Renames bool
}

// sizeLimit is the most that a registry takes of the files in a folder.
type sizeLimit struct {
	Registry, Folder string
	MiB              int64
	// Compressed says whether the limit is on the archive, not on the files in it.
	Compressed bool
}

// releaseCheck refuses a release that could not be built again, published or installed, or whose tag is not its own.
func (p *project) releaseCheck(tag string) error {
	problems := []error{p.requirePin(), p.checkDirectory()}
	for _, found := range p.Obstacles {
		switch {
		case found.Renames:
			problems = append(problems, renaming(found.Cause, found.Fix))
		case found.Refuses:
			problems = append(problems, refusal(found.Cause, found.Fix))
		default:
			say("warning: %s: in tfbridge.toml, %s", found.Cause, found.Fix)
		}
	}
	if tag != "" && tag != p.Tag {
		problems = append(problems, refusal(
			fmt.Sprintf("the tag is %s, but the package's version needs the tag %s", tag, p.Tag),
			"set `version` under [package]"))
	}
	for _, limit := range p.Limits {
		problems = append(problems, limit.check())
	}
	return errors.Join(problems...)
}

func refusal(cause, fix string) error {
	return withHint(errors.New("cannot release: "+cause), "in tfbridge.toml, %s; then run `tfbridge regenerate`", fix)
}

func renaming(cause, fix string) error {
	return withHint(errors.New("cannot release: "+cause),
		"in tfbridge.toml, %s; then run `tfbridge regenerate --allow-breaking`", fix)
}

// checkDirectory requires that the project is where its tags and Go module paths say, if it is in a Git checkout.
func (p *project) checkDirectory() error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	top := here
	for !exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return nil
		}
		top = filepath.Dir(top)
	}
	found, err := filepath.Rel(top, here)
	if found = filepath.ToSlash(found); err != nil || found == p.Directory {
		return err
	}
	return renaming(
		fmt.Sprintf("the project is in the folder `%s` of its Git repository, not in `%s`", found, p.Directory),
		fmt.Sprintf("set `directory = %q` under [package]", found))
}

func (limit sizeLimit) check() error {
	var size counter
	packer, err := flate.NewWriter(&size, flate.DefaultCompression)
	if err != nil {
		return err
	}
	err = walkModule(limit.Folder, func(path string, info fs.FileInfo) error {
		if !limit.Compressed {
			size += counter(info.Size())
			return nil
		}
		// As in a zip file, each file is compressed alone.
		packer.Reset(&size)
		return errors.Join(readInto(packer, path), packer.Close())
	})
	if err != nil || int64(size) <= limit.MiB<<20 {
		return err
	}
	return renaming(
		fmt.Sprintf("%s comes to %d MiB, and %s takes %d", limit.Folder, size>>20, limit.Registry, limit.MiB),
		"set `share-types` or `exclude` for the largest resources, or drop the SDK from `languages`")
}

// walkModule visits the files below a folder, but for those of the Go modules inside it.
func walkModule(folder string, visit func(string, fs.FileInfo) error) error {
	folder = filepath.FromSlash(folder)
	return filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.IsDir() && path != folder && exists(filepath.Join(path, "go.mod")):
			return filepath.SkipDir
		case info.Mode().IsRegular():
			return visit(path, info)
		}
		return nil
	})
}

// counter counts the bytes that are written to it.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}
