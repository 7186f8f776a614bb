package wire_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-recap/internal/provider/wire"
)

// A probe is a provider that only takes in or gives out values the size of a table of 50 columns,
// which has 100 paths.
type probe struct{ usesWire bool }

type (
	probeSource   struct{ probe }
	probeFunction struct{ probe }
)

var paths = func() map[string]string {
	byPath := map[string]string{}
	for i := range 100 {
		byPath[fmt.Sprint("column_", i)] = "decimal(12,2)"
	}
	return byPath
}()

func (probe) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (probe) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (probe) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (probe) Resources(context.Context) []func() resource.Resource                              { return nil }

func (probe) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource { return nil }

func (probeSource) Configure(context.Context, datasource.ConfigureRequest, *datasource.ConfigureResponse) {
}

func (probeSource) ValidateConfig(context.Context, datasource.ValidateConfigRequest, *datasource.ValidateConfigResponse) {
}

func (p probe) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return probeSource{p} }}
}

func (p probe) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return probeFunction{p} }}
}

func (probeSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "probe"
}

func (probeSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"types": schema.MapAttribute{Computed: true, ElementType: types.StringType}}
	resp.Schema.Blocks = map[string]schema.Block{"contract": schema.SingleNestedBlock{
		Attributes: map[string]schema.Attribute{"columns": schema.MapAttribute{Optional: true, ElementType: types.StringType}},
	}}
}

// Read takes in the block if there is one, and otherwise gives out the computed attribute.
func (p probeSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	if p.usesWire {
		if block, _ := wire.Withheld(ctx, "contract").Document(); len(block.Children) == 0 {
			_ = wire.SetComputed(ctx, map[string]map[string]string{"types": paths})
		}
		return
	}
	var block types.Object
	if resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("contract"), &block)...); block.IsNull() {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("types"), paths)...)
	}
}

func (probeFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "probe"
}

func (probeFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{Parameters: []function.Parameter{function.DynamicParameter{Name: "schema"}}, Return: function.BoolReturn{}}
}

func (p probeFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	if p.usesWire {
		value, _ := wire.Argument(ctx, 0)
		_, _ = value.Document()
	} else {
		resp.Error = req.Arguments.Get(ctx, new(types.Dynamic))
	}
	resp.Error = function.ConcatFuncErrors(resp.Error, resp.Result.Set(ctx, true))
}

// BenchmarkRoutes compares each route with the framework's. A route earns its place only while the
// framework takes several times as long.
func BenchmarkRoutes(b *testing.B) {
	columns, fields := map[string]cty.Value{}, []cty.Value{}
	for name, typeText := range paths {
		columns[name] = cty.StringVal(typeText)
		fields = append(fields, cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "type": cty.StringVal("int"), "bits": cty.NumberIntVal(32)}))
	}
	encode := func(value cty.Value) []byte {
		encoded, err := ctymsgpack.Marshal(value, value.Type())
		if err != nil {
			b.Fatal(err)
		}
		return encoded
	}
	block := cty.ObjectVal(map[string]cty.Value{"columns": cty.MapVal(columns)})
	config := func(block cty.Value) []byte {
		return encode(cty.ObjectVal(map[string]cty.Value{"types": cty.NullVal(cty.Map(cty.String)), "contract": block}))
	}
	argument, err := ctymsgpack.Marshal(cty.TupleVal(fields), cty.DynamicPseudoType)
	if err != nil {
		b.Fatal(err)
	}

	for route, server := range map[string]tfprotov6.ProviderServer{
		"framework": providerserver.NewProtocol6(probe{})(),
		"wire":      wire.NewServer(probe{usesWire: true}),
	} {
		for name, encoded := range map[string][]byte{"block": config(block), "computed": config(cty.NullVal(block.Type()))} {
			b.Run(name+"/"+route, func(b *testing.B) {
				for b.Loop() {
					for range 2 { // the CLIs validate a block twice before they read it
						request := &tfprotov6.ValidateDataResourceConfigRequest{TypeName: "probe", Config: &tfprotov6.DynamicValue{MsgPack: encoded}}
						if resp, err := server.ValidateDataResourceConfig(b.Context(), request); err != nil || len(resp.Diagnostics) > 0 {
							b.Fatal(resp, err)
						}
					}
					request := &tfprotov6.ReadDataSourceRequest{TypeName: "probe", Config: &tfprotov6.DynamicValue{MsgPack: encoded}}
					if resp, err := server.ReadDataSource(b.Context(), request); err != nil || len(resp.Diagnostics) > 0 {
						b.Fatal(resp, err)
					}
				}
			})
		}
		b.Run("argument/"+route, func(b *testing.B) {
			for b.Loop() {
				request := &tfprotov6.CallFunctionRequest{Name: "probe", Arguments: []*tfprotov6.DynamicValue{{MsgPack: argument}}}
				if resp, err := server.CallFunction(b.Context(), request); err != nil || resp.Error != nil {
					b.Fatal(resp, err)
				}
			}
		})
	}
}
