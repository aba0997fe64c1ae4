// Package requirements imports all that the SDKs and the programs beside this file do, for Go to resolve once.
package requirements

import (
	_ "github.com/blang/semver"
	_ "github.com/pulumi/pulumi/sdk/v3/go/auto"
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	_ "google.golang.org/grpc"
)
