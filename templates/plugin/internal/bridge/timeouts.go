package bridge

// The customTimeouts option. SDKv2 takes a timeout from a resource's private data, and other providers from its
// `timeouts` attribute.

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	timeoutsName = "timeouts"
	// sdkTimeoutsKey is where SDKv2 keeps the timeouts, in nanoseconds.
	sdkTimeoutsKey = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"
)

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// readTimeout is sent by newer engines, in a field that the SDK we are built with may not know.
func readTimeout(request *rpc.ReadRequest) time.Duration {
	const timeoutField = 10
	message := request.ProtoReflect()
	if known := message.Descriptor().Fields().ByNumber(timeoutField); known != nil {
		return seconds(message.Get(known).Float())
	}
	for rest := message.GetUnknown(); len(rest) > 0; {
		number, kind, length := protowire.ConsumeField(rest)
		if length < 0 {
			break
		}
		if number == timeoutField && kind == protowire.Fixed64Type {
			bits, _ := protowire.ConsumeFixed64(rest[protowire.SizeTag(number):])
			return seconds(math.Float64frombits(bits))
		}
		rest = rest[length:]
	}
	return 0
}

// withTimeout returns the change as the provider is to see it. A delete and a read have only their prior state.
func (o *operation) withTimeout(c change, step string, timeout time.Duration) change {
	if timeout <= 0 {
		return c
	}
	var private map[string]json.RawMessage
	var timeouts map[string]any
	if json.Unmarshal(c.planned.Private, &private) == nil && json.Unmarshal(private[sdkTimeoutsKey], &timeouts) == nil && timeouts != nil {
		timeouts[step] = timeout.Nanoseconds()
		// What was parsed from JSON can be written as JSON.
		private[sdkTimeoutsKey], _ = json.Marshal(timeouts)
		c.planned.Private, _ = json.Marshal(private)
		return c
	}
	f := o.root.Fields[timeoutsName]
	if f == nil || f.Fields[step] == nil || f.Fields[step].valueType != cty.String {
		o.warn(fmt.Sprintf("the provider has no %s timeout for this resource; remove it from `customTimeouts`", step))
		return c
	}
	set := func(value cty.Value) cty.Value {
		steps := value.GetAttr(timeoutsName)
		if !present(steps) {
			steps = new(converter).convert(f, resource.NewObjectProperty(resource.PropertyMap{}))
		}
		return with(value, timeoutsName, with(steps, step, cty.StringVal(timeout.String())))
	}
	if c.config.IsNull() {
		c.prior.value = set(c.prior.value)
	} else {
		c.config, c.planned.value = set(c.config), set(c.planned.value)
	}
	return c
}

// withTimeoutsOf undoes withTimeout in a result, where the next plan would find it to be a change.
func withTimeoutsOf(original, sent, result cty.Value) cty.Value {
	if !present(original) || !present(result) || !original.Type().HasAttribute(timeoutsName) {
		return result
	}
	if timeouts := original.GetAttr(timeoutsName); !timeouts.RawEquals(sent.GetAttr(timeoutsName)) {
		return with(result, timeoutsName, cty.UnknownAsNull(timeouts))
	}
	return result
}

// readWithin is read with the program's timeout.
func (o *operation) readWithin(prior instance, timeout time.Duration) (instance, error) {
	timed := o.withTimeout(change{prior: prior, planned: prior, config: absent}, "read", timeout)
	read, err := o.read(instance{timed.prior.value, timed.planned.stateMeta})
	read.value = withTimeoutsOf(prior.value, timed.prior.value, read.value)
	return read, err
}
