package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// up measures a `pulumi up` that creates the resources in a new stack.
func (o options) up(dynamic bool) sample {
	scratch := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "bench"))))
	defer os.RemoveAll(scratch)
	defer endProcessesIn(scratch)
	pulumi := func(args ...string) string {
		command := exec.Command("pulumi", append(args, "--non-interactive")...)
		command.Dir = scratch
		command.Env = append(os.Environ(), "PULUMI_HOME="+scratch+"/home", "PULUMI_BACKEND_URL=file://"+scratch, "TMPDIR="+scratch,
			"PULUMI_CONFIG_PASSPHRASE=bench", "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
			// Writing the state after every step would take longer than either plugin.
			"PULUMI_SKIP_CHECKPOINTS=true",
			"PATH="+filepath.Dir(o.plugin)+":"+filepath.Dir(o.dynamic)+":"+os.Getenv("PATH"))
		output, err := command.CombinedOutput()
		if err != nil {
			log.Panicf("pulumi %v: %v\n%s", args, err, output)
		}
		return string(output)
	}

	program := "name: bench\nruntime: yaml\nresources:\n"
	for index := range o.resources {
		program += fmt.Sprintf("  r%d: {type: %q}\n", index, o.token)
	}
	check(os.WriteFile(scratch+"/Pulumi.yaml", []byte(program), 0o600))
	pulumi("stack", "init", "bench")
	if dynamic {
		pulumi("package", "add", o.dynamic, o.provider)
	}
	start := time.Now()
	output := pulumi("up", "--yes", "--skip-preview")
	elapsed := time.Since(start)
	if !strings.Contains(output, fmt.Sprintf("+ %d created", o.resources+1)) {
		log.Panicf("not all were created:\n%s", output)
	}
	return sample{fmt.Sprintf("up with %d resources, s", o.resources): elapsed.Seconds()}
}

// endProcessesIn ends the providers that the dynamic bridge leaves running in a folder of ours.
func endProcessesIn(folder string) {
	for _, link := range must(filepath.Glob("/proc/[0-9]*/cwd")) {
		if target, err := os.Readlink(link); err == nil && target == folder {
			_ = syscall.Kill(must(strconv.Atoi(filepath.Base(filepath.Dir(link)))), syscall.SIGKILL)
		}
	}
}
