package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// coldBuild makes a plugin's executable as `make provider` does, with its modules downloaded and nothing compiled,
// not even Go's standard library.
func (p *peer) coldBuild() sample {
	scratch := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", p.executable, "./cmd/"+filepath.Base(p.executable))
	command.Dir = filepath.Join(p.executable, "..", "..", "provider")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOCACHE="+scratch)
	if output, err := command.CombinedOutput(); err != nil {
		log.Panicf("building %s: %v\n%s", p.executable, err, output)
	}
	return sample{"cold build, CPU s": (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()}
}
