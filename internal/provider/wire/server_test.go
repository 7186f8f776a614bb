package wire

import (
	"bytes"
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// recorder stands where the framework would, and notes what reaches it by either route.
type recorder struct {
	tfprotov6.ProviderServer

	received [][]byte
	bypassed Value
}

func (*recorder) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	parameters := []*tfprotov6.FunctionParameter{{Type: tftypes.List{ElementType: tftypes.String}}, {Type: tftypes.DynamicPseudoType}}
	return &tfprotov6.GetFunctionsResponse{Functions: map[string]*tfprotov6.Function{"f": {Parameters: parameters}}}, nil
}

func (r *recorder) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (_ *tfprotov6.CallFunctionResponse, err error) {
	r.received = [][]byte{req.Arguments[0].MsgPack, req.Arguments[1].MsgPack}
	r.bypassed, err = Argument(ctx, 1)
	return &tfprotov6.CallFunctionResponse{}, err
}

func (r *recorder) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	r.received, r.bypassed = [][]byte{req.Config.MsgPack}, Withheld(ctx, "contract")
	return &tfprotov6.ReadDataSourceResponse{State: req.Config}, nil
}

func marshal(t *testing.T, value cty.Value, valueType cty.Type) []byte {
	t.Helper()
	encoded, err := ctymsgpack.Marshal(value, valueType)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// A list of two begins with the same byte as a dynamic value.
func TestOnlyDeclaredDynamicArgumentsBypassTheFramework(t *testing.T) {
	pair := cty.ListVal([]cty.Value{cty.StringVal("a"), cty.StringVal("b")})
	plain, framework := marshal(t, pair, pair.Type()), &recorder{}
	_, err := newServer(framework, nil, nil).CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{
		Name: "f", Arguments: []*tfprotov6.DynamicValue{{MsgPack: plain}, {MsgPack: marshal(t, pair, cty.DynamicPseudoType)}},
	})
	if err != nil || !bytes.Equal(framework.received[0], plain) || !bytes.Equal(framework.received[1], encodedNull) {
		t.Errorf("the framework got %q (error: %v)", framework.received, err)
	}
	if !bytes.Equal(framework.bypassed.encoded, plain) {
		t.Errorf("the dynamic argument is %q", framework.bypassed.encoded)
	}
}

func TestOnlyArgumentsReachTheFramework(t *testing.T) {
	whole := schema.Schema{
		Attributes: map[string]schema.Attribute{
			"name":   schema.StringAttribute{Optional: true, Computed: true},
			"result": schema.StringAttribute{Computed: true},
		},
		Blocks: map[string]schema.Block{"contract": schema.SingleNestedBlock{}},
	}
	block, arguments := cty.ObjectVal(map[string]cty.Value{"closed": cty.True}), cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("a")})
	config := cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("a"), "result": cty.NullVal(cty.String), "contract": block})
	framework := &recorder{}
	resp, err := newServer(framework, nil, func() map[string]schema.Schema { return map[string]schema.Schema{"source": whole} }).ReadDataSource(t.Context(),
		&tfprotov6.ReadDataSourceRequest{TypeName: "source", Config: &tfprotov6.DynamicValue{MsgPack: marshal(t, config, config.Type())}})
	if err != nil {
		t.Fatal(err)
	}
	if state, err := ctymsgpack.Unmarshal(resp.State.MsgPack, config.Type()); err != nil || !state.RawEquals(config) {
		t.Errorf("the state is %#v (error: %v)", state, err)
	}
	if !bytes.Equal(framework.received[0], marshal(t, arguments, arguments.Type())) || !bytes.Equal(framework.bypassed.encoded, marshal(t, block, block.Type())) {
		t.Errorf("the framework got %q, and %q went around it", framework.received[0], framework.bypassed.encoded)
	}
}
