package bridge

import (
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

func replaceable(t *testing.T) *stack {
	s := newStack(t, text("name", "required"), text("size", "optional"), text("note", "optional"))
	s.forceNew = []string{"name", "size"}
	return s
}

func TestAReplacementDeletesFirst(t *testing.T) {
	s := replaceable(t)
	s.up(`{"name": "a"}`, "create a")
	s.up(`{"name": "a", "note": "n"}`, "update a")
	if !s.lastDiff.DeleteBeforeReplace {
		t.Error("replaceOnChanges would create first")
	}
	s.up(`{"name": "a", "size": "2"}`, "delete a", "create a")
	s.shows(map[string]string{"size": "ADD_REPLACE", "note": "DELETE"})
}

func TestOnlyAMadeUpNameThatSetsTwoApartCreatesFirst(t *testing.T) {
	for _, c := range []struct {
		order    any
		forceNew []string
		first    string
	}{
		{nil, []string{"name", "size"}, "create"},
		{nil, []string{"size"}, "delete"},
		{true, []string{"name", "size"}, "delete"},
		{false, []string{"size"}, "create"},
	} {
		s := replaceable(t)
		s.mapping["deleteBeforeReplace"], s.forceNew = c.order, c.forceNew
		s.succeeds(s.try(`{}`))
		s.succeeds(s.try(`{"size": "2"}`))
		if len(s.calls) != 2 || !strings.HasPrefix(s.calls[0], c.first) || len(s.objects) != 1 {
			t.Error(c, s.calls)
		}
	}
}

func TestNothingIsDeletedForAReplacementThatCannotBePlanned(t *testing.T) {
	s := replaceable(t)
	s.up(`{"name": "a"}`, "create a")
	s.onPlan = func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		if s.value(request.PriorState).IsNull() {
			response.Diagnostics = errorsIn("no new ones")
		}
	}
	s.fails(s.try(`{"name": "a", "size": "2"}`), "no new ones")
	s.called()
}

func TestAForcedReplacementNeverDeletesWhatItHasMade(t *testing.T) {
	for _, id := range []string{"id", ""} {
		for _, program := range []string{`{"name": "a"}`, `{"name": "a", "size": "2"}`} {
			s := replaceable(t)
			s.mapping["id"] = id
			s.up(`{"name": "a"}`, "create a")
			s.succeeds(s.replace(s.start(), program, false))
			s.called("create a", "create a")
		}
		s := replaceable(t)
		s.mapping["id"] = id
		s.up(`{"name": "a"}`, "create a")
		s.succeeds(s.replace(s.start(), `{"name": "b"}`, false))
		s.called("create a", "create b", "delete a")
	}
}

func TestOneIDInTwoPlacesIsStillDeletedWhereCreatingFirstWasChosen(t *testing.T) {
	s := replaceable(t)
	s.mapping["deleteBeforeReplace"] = false
	s.onRead = func(request *tf.ReadResourceRequest, response *tf.ReadResourceResponse) {
		response.NewState = request.CurrentState
	}
	s.up(`{"name": "a", "size": "east"}`, "create a")
	s.up(`{"name": "a", "size": "west"}`, "create a", "delete a")
}

func TestAWriteOnlyValueCanForceAReplacement(t *testing.T) {
	s := newStack(t, text("seal", "optional write-only"))
	s.up(`{"seal": "first-seal"}`, "create 1")
	s.unchanged(`{"seal": "first-seal"}`)
	s.forceNew = []string{"seal"}
	s.up(`{"seal": "second-seal"}`, "delete 1", "create 2")
	if strings.Contains(s.inClear(), "-seal") {
		t.Error(s.inClear())
	}
}

func TestANestedCauseCountsOnlyIfItChanges(t *testing.T) {
	s := newStack(t, nested("disk", tf.SchemaNestedBlockNestingModeList, 0, text("kind", "optional"), text("note", "optional")))
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		path := tftypes.NewAttributePath().WithAttributeName("disk").WithElementKeyInt(0).WithAttributeName("kind")
		response.RequiresReplace = []*tftypes.AttributePath{path, tftypes.NewAttributePath().WithAttributeName("id")}
	}
	s.up(`{"disk": [{"kind": "a"}]}`, "create 1")
	s.up(`{"disk": [{"kind": "a", "note": "n"}]}`, "update 1")
	s.up(`{"disk": []}`, "delete 1", "create 2")
	s.shows(map[string]string{"disk": "DELETE_REPLACE"})
}

func failedCreate(t *testing.T) *stack {
	s := replaceable(t)
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		s.set(&response.NewState, "size", cty.UnknownVal(cty.String))
		response.Diagnostics = errorsIn("it did not boot")
	}
	s.fails(s.try(`{"name": "a"}`), "it did not boot")
	s.onApply = nil
	return s
}

func TestAFailedCreateIsReplacedEvenAfterARefresh(t *testing.T) {
	s := failedCreate(t)
	if s.refresh(); s.lastDiff.Changes != rpc.DiffResponse_DIFF_NONE {
		t.Error("the refresh shows", s.lastDiff)
	}
	s.up(`{"name": "a"}`, "delete a", "create a")
	s.unchanged(`{"name": "a"}`)
}

func TestAFailedCreateThatLeftNothingIsMadeAgain(t *testing.T) {
	s := failedCreate(t)
	clear(s.objects)
	s.up(`{"name": "a"}`, "create a")
}

func TestAFailedCreateCanBeKept(t *testing.T) {
	for _, names := range []string{"other,it", urn} {
		s := failedCreate(t)
		t.Setenv(keepVariable, names)
		s.up(`{"name": "a"}`)
		t.Setenv(keepVariable, "")
		s.unchanged(`{"name": "a"}`)
	}
	t.Setenv(keepVariable, "item")
	failedCreate(t).up(`{"name": "a"}`, "delete a", "create a")
}

func TestAFailedUpdateIsReadBeforeItIsTriedAgain(t *testing.T) {
	s := replaceable(t)
	s.up(`{"name": "a"}`, "create a")
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		response.Diagnostics = errorsIn("no")
	}
	s.fails(s.try(`{"name": "a", "note": "n"}`), "no")
	s.drift("note", "null")
	s.onApply = nil
	s.up(`{"name": "a", "note": "n"}`, "update a")
}

func TestADestroyIsPlanned(t *testing.T) {
	s := replaceable(t)
	s.up(`{"name": "a"}`, "create a")
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		response.Diagnostics = errorsIn("guarded")
	}
	s.fails(s.destroy(), "guarded")
	s.called()
}

func TestAPathIntoABlockThatComesOrGoesForcesAReplacement(t *testing.T) {
	s := newStack(t, nested("disks", tf.SchemaNestedBlockNestingModeList, 0, text("kind", "optional"), text("size", "optional")))
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		response.RequiresReplace = append(response.RequiresReplace,
			tftypes.NewAttributePath().WithAttributeName("disks").WithElementKeyInt(0).WithAttributeName("kind"))
	}
	s.up(`{"disks": [{"size": "1"}]}`, "create 1")
	s.up(`{"disks": [{"size": "2"}]}`, "update 1")
	s.up(`{}`, "delete 1", "create 2")
	s.unchanged(`{}`)
	s.up(`{"disks": [{}]}`, "delete 2", "create 3")
}
