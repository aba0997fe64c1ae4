package launch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	wire "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
	"google.golang.org/protobuf/proto"
)

func TestASchemaIsDecodedOnlyWhenLoaded(t *testing.T) {
	schema := func(attributeType string) *wire.Schema {
		attribute := &wire.Schema_Attribute{Name: "ports", Type: []byte(attributeType), Optional: true}
		return &wire.Schema{Version: 3, Block: &wire.Schema_Block{Attributes: []*wire.Schema_Attribute{attribute}}}
	}
	message, err := proto.Marshal(&wire.GetProviderSchema_Response{
		ResourceSchemas:    map[string]*wire.Schema{"x_good": schema(`["set","number"]`), "x_bad": schema(`"nonsense"`)},
		DataSourceSchemas:  map[string]*wire.Schema{"x_data": schema(`"string"`)},
		Diagnostics:        []*wire.Diagnostic{{Severity: wire.Diagnostic_WARNING, Summary: "old"}},
		ServerCapabilities: &wire.ServerCapabilities{PlanDestroy: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	provider := &Provider{}
	response, err := provider.indexSchemas(message)
	if err != nil || len(response.ResourceSchemas) != 2 || len(response.DataSourceSchemas) != 1 || response.Diagnostics[0].Summary != "old" {
		t.Fatal(response, err)
	}
	good := response.ResourceSchemas["x_good"]
	if good.Block != nil {
		t.Error("decoded early")
	}
	if err := provider.LoadSchema(good); err != nil || good.Version != 3 || !good.Block.Attributes[0].Type.Equal(tftypes.Set{ElementType: tftypes.Number}) {
		t.Error(good, err)
	}
	if err := provider.LoadSchema(response.ResourceSchemas["x_bad"]); err == nil || !strings.Contains(err.Error(), "`ports`") {
		t.Error(err)
	}
	if err := provider.LoadSchema(response.Provider); err != nil || response.Provider.Block == nil {
		t.Error("an absent provider schema should load as an empty one:", err)
	}
	if _, err := provider.indexSchemas(message[:len(message)-1]); err == nil {
		t.Error("a truncated message was accepted")
	}
}

func TestTheTopOfAPanicIsKept(t *testing.T) {
	var tail stderrTail
	fmt.Fprint(&tail, "earlier\npan")
	fmt.Fprint(&tail, "ic: boom\n")
	for frame := range 100 {
		fmt.Fprintln(&tail, "frame", frame)
	}
	if lines := strings.Split(tail.String(), "\n"); len(lines) != keptLines || lines[0] != "panic: boom" || lines[1] != "frame 0" {
		t.Error(lines)
	}
}

func TestWithoutAPanicTheLastWordsAreKeptButNoLog(t *testing.T) {
	var tail stderrTail
	for line := range 100 {
		fmt.Fprintf(&tail, "line %d\n{\"@message\":\"token\"}\n12:00 [DEBUG] token\n", line)
	}
	if text := tail.String(); !strings.HasPrefix(text, "line 80\n") || !strings.HasSuffix(text, "line 99") || strings.Contains(text, "token") {
		t.Error(text)
	}
}
