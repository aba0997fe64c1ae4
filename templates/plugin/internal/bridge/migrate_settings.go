package bridge

// A Terraform state has no provider settings, so a migrated stack has none until its first `pulumi up`.

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// migratedKey is among the inputs of a provider that `tfbridge migrate` has stored.
const migratedKey = "__migrated"

// errNotFoundUnsettled keeps a refresh that has looked in the wrong place from dropping a resource, which the next
// `pulumi up` would then make again.
var errNotFoundUnsettled = errors.New("the provider does not find this resource, and may have looked in the wrong place: " +
	"a migrated stack has no provider settings until its first `pulumi up`\n" +
	"hint: supply the settings, and run `pulumi up` once without `--refresh`")

func isMigrated(settings resource.PropertyMap) bool { return settings.HasValue(migratedKey) }
