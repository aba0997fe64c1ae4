package bridge

import (
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
)

// history is what this process has been asked about one URN. The engine does not say why it makes a call.
type history struct {
	// beforeRefresh is the state that a refresh started from, until the Diff that follows it.
	beforeRefresh atomic.Pointer[cty.Value]
	// orderGiven means that Diff has said in which order to replace the resource.
	orderGiven atomic.Bool
	created    atomic.Pointer[creation]
}

// creation is a resource that this process has made.
type creation struct {
	instance
	id     string
	config cty.Value
}

// takeRefresh is nil unless the last call was a refresh.
func (h *history) takeRefresh() *cty.Value { return h.beforeRefresh.Swap(nil) }
