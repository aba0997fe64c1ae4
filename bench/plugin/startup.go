package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

// silentEngine lets a plugin start and log.
type silentEngine struct{ rpc.UnimplementedEngineServer }

func (silentEngine) Log(context.Context, *rpc.LogRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// startUp measures from starting a plugin until it has checked the provider's settings and one resource.
func (o options) startUp(p *peer) sample {
	scratch := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	engine := grpc.NewServer()
	rpc.RegisterEngineServer(engine, silentEngine{})
	go engine.Serve(listener)
	defer engine.Stop()

	command := exec.Command(p.executable, listener.Addr().String())
	command.Env = append(os.Environ(), "PULUMI_HOME="+scratch, "TMPDIR="+scratch)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdout := must(command.StdoutPipe())
	start := time.Now()
	check(command.Start())
	defer command.Wait()
	defer syscall.Kill(-command.Process.Pid, syscall.SIGKILL)

	var port string
	must(fmt.Fscanln(stdout, &port))
	connection := must(grpc.NewClient("127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer connection.Close()
	ctx, client := context.Background(), rpc.NewResourceProviderClient(connection)
	if p.dynamic {
		arguments := &rpc.ParameterizeRequest_ParametersArgs{Args: []string{o.provider}}
		must(client.Parameterize(ctx, &rpc.ParameterizeRequest{Parameters: &rpc.ParameterizeRequest_Args{Args: arguments}}))
	}
	name, _, _ := strings.Cut(o.token, ":")
	must(client.CheckConfig(ctx, &rpc.CheckRequest{Urn: "urn:pulumi:s::p::pulumi:providers:" + name + "::default"}))
	must(client.Check(ctx, &rpc.CheckRequest{Urn: "urn:pulumi:s::p::" + o.token + "::first"}))
	elapsed := time.Since(start)

	var child int
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", command.Process.Pid))) {
		// Only the thread that started the provider lists it.
		_, _ = fmt.Sscan(string(must(os.ReadFile(path))), &child)
	}
	return sample{
		"start-up, CPU s of both processes": cpuSeconds(command.Process.Pid) + cpuSeconds(child),
		"start-up, CPU s of the plugin":     cpuSeconds(command.Process.Pid),
		"start-up, s":                       elapsed.Seconds(),
		"plugin's peak memory, MB":          peakMegabytes(command.Process.Pid),
		"provider's peak memory, MB":        peakMegabytes(child),
	}
}

// cpuSeconds is steadier than the clock on a busy machine.
func cpuSeconds(process int) (seconds float64) {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", process))) {
		var nanoseconds float64
		must(fmt.Sscan(string(must(os.ReadFile(path))), &nanoseconds))
		seconds += nanoseconds / 1e9
	}
	return seconds
}

func peakMegabytes(process int) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", process)))), "VmHWM:")
	var kilobytes float64
	must(fmt.Sscan(rest, &kilobytes))
	return kilobytes / 1024
}
