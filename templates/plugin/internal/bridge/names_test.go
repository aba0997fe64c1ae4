package bridge

import (
	"regexp"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

func TestANameIsMadeUpOnlyWhereItIsWantedAndAccepted(t *testing.T) {
	refuseIf := func(isNull bool) func(*stack) {
		return func(s *stack) {
			s.onValidate = func(config cty.Value) []string {
				if config.GetAttr("name").IsNull() == isNull {
					return []string{"no"}
				}
				return nil
			}
		}
	}
	inPlan := func(edit func(*stack, *tf.PlanResourceChangeResponse)) func(*stack) {
		return func(s *stack) {
			s.onPlan = func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
				if edit(s, response); s.value(request.Config).GetAttr("name").IsNull() {
					response.Diagnostics = nil
				}
			}
		}
	}
	for about, c := range map[string]struct {
		flags string
		setUp func(*stack)
		named bool
	}{
		"required":             {"required", func(*stack) {}, true},
		"made by the provider": {"optional computed", func(*stack) {}, true},
		"optional":             {"optional", func(*stack) {}, false},
		"needed after all":     {"optional", refuseIf(true), true},
		"asked for":            {"optional", func(s *stack) { s.field("name")["autoName"].(object)["always"] = true }, true},
		"in conflict":          {"optional computed", refuseIf(false), false},
		"refused in the plan": {"optional computed", inPlan(func(_ *stack, response *tf.PlanResourceChangeResponse) {
			response.Diagnostics = errorsIn("no")
		}), false},
		"with a default": {"optional computed", inPlan(func(s *stack, response *tf.PlanResourceChangeResponse) {
			s.set(&response.PlannedState, "name", cty.StringVal("default"))
		}), false},
	} {
		s := newStack(t, text("name", c.flags))
		c.setUp(s)
		s.succeeds(s.try(`{}`))
		if regexp.MustCompile(`^it-[0-9a-f]{7}$`).MatchString(s.id) != c.named {
			t.Error(about, s.id)
		}
	}
}

func TestAnOptionalNameStaysUnlessItWasTheProgramsOwn(t *testing.T) {
	s := newStack(t, text("name", "optional"))
	s.up(`{"name": "mine"}`, "create mine")
	s.up(`{}`, "update mine")
	s.holds("name", "null")
	s.unchanged(`{}`)

	// An older plugin made up such names, and did not say so.
	s.up(`{"name": "it-1234567"}`, "update mine")
	s.inputs = message(`{"name": "it-1234567"}`)
	s.unchanged(`{}`)
	s.unchanged(`{}`)
}

func TestAMadeUpNameSurvivesRenamesOfItsProperty(t *testing.T) {
	s := newStack(t, text("name", "required"), text("note", "optional"))
	s.field("name")["name"], s.field("name")["autoName"] = "title", object{"separator": "-", "maxLength": 9, "formerNames": []string{"name"}}
	for _, olds := range []string{`{"title": "it-1"}`, `{"name": "it-1"}`, `{"note": "it-2", "old": "it-1"}`} {
		if inputs, err := s.check(s.start(), `{}`, message(olds)); err != nil || decodeStored(inputs)["title"].V != "it-1" {
			t.Error(olds, inputs, err)
		}
	}
	s.fails(s.try(`{}`), "cannot make up `title`, so set it")
}

func TestTheEnginesNamingOptionsApply(t *testing.T) {
	check := func(flags string, mode rpc.CheckRequest_AutonamingOptions_Mode) (resource.PropertyValue, error) {
		options := &rpc.CheckRequest_AutonamingOptions{Mode: mode, ProposedName: "proposed"}
		checked, err := ask(newStack(t, text("name", flags)).start().Check, &rpc.CheckRequest{Urn: urn, Autonaming: options})
		return decodeStored(checked.GetInputs())["name"], err
	}
	if name, err := check("required", rpc.CheckRequest_AutonamingOptions_PROPOSE); name.V != "proposed" {
		t.Error(name, err)
	}
	if name, err := check("optional computed", rpc.CheckRequest_AutonamingOptions_DISABLE); !name.IsNull() || err != nil {
		t.Error(name, err)
	}
	if _, err := check("required", rpc.CheckRequest_AutonamingOptions_DISABLE); err == nil {
		t.Error("a required name was left out")
	}
}
