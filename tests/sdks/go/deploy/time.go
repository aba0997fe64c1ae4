package main

import (
	"fmt"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"example.com/pulumi-time/sdk/go/time"
)

func parts(parsed time.Rfc3339ParseResult) []any {
	return []any{parsed.Unix, parsed.WeekdayName, parsed.IsoWeek}
}

// parseTime is the program of `calls_a_provider_function` in deploy.rs.
func parseTime(ctx *pulumi.Context) error {
	timestamp := os.Args[2]
	static, err := time.NewStatic(ctx, "static", &time.StaticArgs{Rfc3339: pulumi.String(timestamp)})
	if err != nil {
		return err
	}
	known := static.Rfc3339.ApplyT(func(value string) string {
		fmt.Println("known")
		return value
	}).(pulumi.StringOutput)
	plain, err := time.Rfc3339Parse(ctx, timestamp)
	if err != nil {
		return err
	}
	ctx.Export("plain", pulumi.Any(parts(*plain)))
	ctx.Export("lifted", time.Rfc3339ParseOutput(ctx, known).ApplyT(func(parsed time.Rfc3339ParseResult) []any {
		fmt.Println("parsed")
		return parts(parsed)
	}))
	secret := pulumi.ToSecret(timestamp).(pulumi.StringOutput)
	ctx.Export("secret", time.Rfc3339ParseOutput(ctx, secret).ApplyT(parts))
	return nil
}
