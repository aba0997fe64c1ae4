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
func (o options) up(p *peer) sample {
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
			"PATH="+scratch+"/bin:"+os.Getenv("PATH"))
		output, err := command.CombinedOutput()
		if err != nil {
			log.Panicf("pulumi %v: %v\n%s", args, err, output)
		}
		return string(output)
	}

	// A link, so that nothing else in the plugin's folder gets onto the PATH.
	check(os.Mkdir(scratch+"/bin", 0o700))
	check(os.Symlink(p.executable, scratch+"/bin/"+filepath.Base(p.executable)))
	program := "name: bench\nruntime: yaml\nresources:\n"
	for index := range o.resources {
		program += fmt.Sprintf("  r%d: {type: %q}\n", index, o.token)
	}
	check(os.WriteFile(scratch+"/Pulumi.yaml", []byte(program), 0o600))
	pulumi("stack", "init", "bench")
	if p.dynamic {
		pulumi("package", "add", p.executable, o.provider)
		endProcessesIn(scratch)
	}
	finish := watchCPU(scratch)
	start := time.Now()
	output := pulumi("up", "--yes", "--skip-preview")
	elapsed := time.Since(start)
	measured := finish()
	if !strings.Contains(output, fmt.Sprintf("+ %d created", o.resources+1)) {
		log.Panicf("not all were created:\n%s", output)
	}
	measured["up, s"] = elapsed.Seconds()
	return measured
}

// watchCPU follows the processes that run in a folder, and finish tells what each kind has used. It misses the last
// moments of each.
func watchCPU(folder string) (finish func() sample) {
	type usage struct {
		kind    string
		seconds float64
	}
	done, result := make(chan struct{}), make(chan sample)
	go func() {
		used := map[int]usage{}
		for {
			for _, process := range processesIn(folder) {
				if text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process)); err == nil {
					// After the name come the state and ten more, then user and system time in hundredths of a second.
					name, rest, _ := strings.Cut(string(text), ") ")
					fields := strings.Fields(rest)
					used[process] = usage{kindOf(name), float64(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) / 100}
				}
			}
			select {
			case <-time.After(20 * time.Millisecond):
			case <-done:
				measured := sample{}
				for _, u := range used {
					measured["up, CPU s of "+u.kind] += u.seconds
					measured["up, CPU s in all"] += u.seconds
				}
				result <- measured
				return
			}
		}
	}()
	return func() sample {
		close(done)
		return <-result
	}
}

// kindOf goes by the first 15 bytes of an executable's name, which are all that Linux keeps.
func kindOf(name string) string {
	switch {
	case strings.Contains(name, "pulumi-resource"):
		return "the plugin"
	case strings.Contains(name, "terraform-provi"):
		return "the provider"
	}
	return "the engine and its YAML host"
}

func processesIn(folder string) (processes []int) {
	for _, entry := range must(os.ReadDir("/proc")) {
		if process, err := strconv.Atoi(entry.Name()); err == nil {
			if target, _ := os.Readlink("/proc/" + entry.Name() + "/cwd"); target == folder {
				processes = append(processes, process)
			}
		}
	}
	return processes
}

// endProcessesIn ends the providers that the dynamic bridge leaves running in a folder of ours.
func endProcessesIn(folder string) {
	for _, process := range processesIn(folder) {
		_ = syscall.Kill(process, syscall.SIGKILL)
	}
}
