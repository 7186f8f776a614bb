package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-recap/internal/provider/wire"
)

// contractsEphemeral is the data source recap_hms_contracts as an ephemeral resource. The CLIs store
// nothing of it, and open it again when they apply a saved plan.
type contractsEphemeral struct {
	source *dataSource[contractsArguments, contractsResult]
}

var (
	_ ephemeral.EphemeralResourceWithConfigure      = contractsEphemeral{}
	_ ephemeral.EphemeralResourceWithValidateConfig = contractsEphemeral{}
)

func newContractsEphemeral() ephemeral.EphemeralResource {
	return contractsEphemeral{contractsDataSource()}
}

func (e contractsEphemeral) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.source.name
}

func (e contractsEphemeral) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Checks tables against contract documents, with the arguments of the data source of the same name. It stores " +
			"nothing in the plan or the state, and it runs again when a saved plan is applied, so a table that broke in between stops " +
			"the apply of whatever depends on it. It needs Terraform 1.10 or OpenTofu 1.11.",
		Attributes: map[string]schema.Attribute{},
	}
	for name, attribute := range e.source.schema().Attributes {
		resp.Schema.Attributes[name] = attribute
	}
}

func (e contractsEphemeral) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.source.systems, _ = req.ProviderData.(*systemRegistry)
}

func (e contractsEphemeral) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	e.source.validateConfig(ctx, selectArguments(ctx, req.Config, &resp.Diagnostics), &resp.Diagnostics)
}

func (e contractsEphemeral) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	e.source.readConfig(ctx, selectArguments(ctx, req.Config, &resp.Diagnostics), &resp.Diagnostics)
}

// selectArguments returns a block's configuration without its files and computed attributes, as a data source receives it.
func selectArguments(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) tfsdk.Config {
	var values map[string]tftypes.Value
	if err := config.Raw.As(&values); err != nil {
		addFailure(diags, err)
		return config
	}
	selected, arguments := schema.Schema{Attributes: map[string]schema.Attribute{}}, map[string]tftypes.Value{}
	for name, attribute := range config.Schema.GetAttributes() {
		if !wire.IsWithheld(name, attribute) {
			selected.Attributes[name], arguments[name] = attribute, values[name]
		}
	}
	return tfsdk.Config{Schema: selected, Raw: tftypes.NewValue(selected.Type().TerraformType(ctx), arguments)}
}
