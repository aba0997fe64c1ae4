package bridge

// A resource's identity is the provider's business. The plugin only stores it and hands it back.

import (
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

func (m stateMeta) identity() *tf.ResourceIdentityData {
	if m.Identity == nil {
		return nil
	}
	return &tf.ResourceIdentityData{IdentityData: &tf.DynamicValue{MsgPack: m.Identity}}
}

// identitySchema is nil for a resource that has no identity.
func (o *operation) identitySchema() *tf.ResourceIdentitySchema {
	return o.upstream.identities()[o.name]
}

func (o *operation) setIdentity(meta *stateMeta, identity *tf.ResourceIdentityData) {
	meta.Identity, meta.IdentityVersion = nil, 0
	if identity != nil && identity.IdentityData != nil && o.identitySchema() != nil {
		meta.Identity, meta.IdentityVersion = identity.IdentityData.MsgPack, o.identitySchema().Version
	}
}

// upgradeIdentity drops an identity that cannot be upgraded. The next read or update gets a new one.
func (o *operation) upgradeIdentity(meta *stateMeta) {
	if meta.Identity == nil || o.identitySchema() != nil && o.identitySchema().Version == meta.IdentityVersion {
		return
	}
	var upgraded *tf.ResourceIdentityData
	if raw, err := identityJSON(meta.Identity); err == nil && o.identitySchema() != nil {
		response, err := send(o, o.upstream.UpgradeResourceIdentity, &tf.UpgradeResourceIdentityRequest{
			TypeName: o.name, Version: meta.IdentityVersion, RawIdentity: &tf.RawState{JSON: raw},
		})
		if err == nil && o.report(response.Diagnostics) == nil {
			upgraded = response.UpgradedIdentity
		}
	}
	o.setIdentity(meta, upgraded)
}

func identityJSON(packed []byte) ([]byte, error) {
	valueType, err := msgpack.ImpliedType(packed)
	if err != nil {
		return nil, err
	}
	value, err := unmarshal(msgpack.Unmarshal, packed, valueType)
	if err != nil {
		return nil, err
	}
	return ctyjson.Marshal(value, value.Type())
}

// identified reads the identity of a resource that was stored without one, since a provider expects it in an update.
func (o *operation) identified(prior instance) instance {
	if prior.Identity == nil && !prior.value.IsNull() && o.identitySchema() != nil {
		if read, err := o.read(prior); err == nil {
			prior.Identity, prior.IdentityVersion = read.Identity, read.IdentityVersion
		}
	}
	return prior
}
