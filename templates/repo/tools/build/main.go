// Build does the work behind the Makefile: it builds, installs and packs the plugin.
//
// It needs nothing but Go, so it also serves where there is no make:
//
//	go run -C tools/build . provider | install | dist [PLATFORM...] | platforms [PLATFORM...] | release-check [TAG]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		os.Exit(130)
	case err != nil:
		report(err)
		os.Exit(1)
	}
}

// report prints an error, or each of several.
func report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			report(part)
		}
		return
	}
	fmt.Fprintln(os.Stderr, "error:", err)
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return withHint(errors.New("no command given"), "`make help` lists what can be built")
	}
	p, err := openProject()
	if err != nil {
		return err
	}
	switch command, rest := args[0], args[1:]; command {
	case "provider":
		return p.provider(ctx)
	case "install":
		return p.install(ctx)
	case "dist":
		return p.dist(ctx, rest)
	case "platforms":
		return p.printPlatforms(rest)
	case "release-check":
		return p.releaseCheck(strings.Join(rest, " "))
	default:
		return withHint(fmt.Errorf("unknown command `%s`", command), "`make help` lists what can be built")
	}
}

// withHint adds a line that says how to put an error right.
func withHint(err error, format string, args ...any) error {
	return fmt.Errorf("%w\nhint: %s", err, fmt.Sprintf(format, args...))
}

// say reports progress.
func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
