package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// replaceFile writes a new file and then renames it, so that a failure leaves the old one,
// and a running executable can be replaced.
func replaceFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Close(), os.Chmod(file.Name(), mode)); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func copyExecutable(from, to string) error {
	return replaceFile(to, 0o755, func(out io.Writer) error { return readInto(out, from) })
}

func readInto(out io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, not a file", path)
	}
	_, err = io.Copy(out, file)
	return err
}
