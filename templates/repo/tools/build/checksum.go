package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

// verify requires that the lock pins the package, in either of Terraform's schemes:
// `zh:` over the bytes of an archive, or `h1:` over the files in it.
func (p *project) verify(found location, content fs.FS) error {
	pinned := p.Upstream.Checksums
	if len(pinned) == 0 {
		return nil
	}
	if found.packed() {
		sum, err := fileChecksum(found.path)
		if err != nil || slices.Contains(pinned, "zh:"+sum) {
			return err
		}
	}
	sum, err := contentChecksum(content)
	if err != nil {
		return fmt.Errorf("%s: %w", found.path, err)
	}
	if slices.Contains(pinned, sum) {
		return nil
	}
	return p.withPinHint(mismatch(found.path, sum))
}

func (p *project) withPinHint(err error) error {
	return withHint(err,
		"the package has changed, or was added after the version was pinned; "+
			"if you trust it, run `tfbridge regenerate --upstream-version %s`", p.Upstream.Version)
}

func mismatch(path, sum string) error {
	return fmt.Errorf("checksum mismatch: %s has %s, which tfbridge.lock does not pin", path, sum)
}

func fileChecksum(path string) (string, error) {
	hash := sha256.New()
	err := readInto(hash, path)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// contentChecksum hashes what `sha256sum` would print for all files, in order of their names.
func contentChecksum(content fs.FS) (string, error) {
	var names []string
	err := fs.WalkDir(content, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	slices.Sort(names)
	listing := sha256.New()
	for _, name := range names {
		hash := sha256.New()
		if err := readEntry(hash, content, name); err != nil {
			return "", err
		}
		fmt.Fprintf(listing, "%x  %s\n", hash.Sum(nil), name)
	}
	return "h1:" + base64.StdEncoding.EncodeToString(listing.Sum(nil)), nil
}

func readEntry(out io.Writer, content fs.FS, name string) error {
	file, err := content.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(out, file)
	return err
}
