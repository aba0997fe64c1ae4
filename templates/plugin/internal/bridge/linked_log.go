package bridge

// TF_LOG for a linked provider, which logs through Go's log package and through loggers in the context of each call.

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/hashicorp/terraform-plugin-log/tfsdklogtest"
)

// LogLevel reads TF_LOG as Terraform does: any unknown word means everything.
func LogLevel() hclog.Level {
	setting := os.Getenv("TF_LOG")
	if setting == "" {
		return hclog.Off
	}
	return max(hclog.LevelFromString(setting), hclog.Trace)
}

func providerLogger(output io.Writer) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Name: "provider", Level: LogLevel(), Output: output})
}

// captureStandardLog shows a line by the level that it starts with, such as [DEBUG].
func captureStandardLog() {
	log.SetFlags(0)
	log.SetOutput(providerLogger(Log).StandardWriter(&hclog.StandardLoggerOptions{InferLevels: true}))
}

// withLoggers uses constructors that are meant for tests, since no others let us say where the log goes.
func withLoggers(ctx context.Context) context.Context {
	if LogLevel() == hclog.Off {
		return ctx
	}
	entries := entryWriter{providerLogger(Log)}
	return tflogtest.RootLogger(tfsdklogtest.RootLogger(ctx, entries), entries)
}

// entryWriter takes one entry at a time, as JSON, and logs it at its level.
type entryWriter struct{ logger hclog.Logger }

func (w entryWriter) Write(data []byte) (int, error) {
	var entry map[string]any
	if err := json.Unmarshal(data, &entry); err != nil {
		return 0, err
	}
	var fields []any
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !strings.HasPrefix(key, "@") {
			fields = append(fields, key, entry[key])
		}
	}
	level, _ := entry["@level"].(string)
	message, _ := entry["@message"].(string)
	w.logger.Log(hclog.LevelFromString(level), message, fields...)
	return len(data), nil
}
