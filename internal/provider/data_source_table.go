package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-recap/internal/contract"
	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/lake"
	"terraform-provider-recap/internal/provider/wire"
	"terraform-provider-recap/internal/report"
)

func newTableDataSource() datasource.DataSource {
	return &dataSource[tableArguments, tableResult]{
		name: "recap_hms_table", schema: tableSchema, read: readTable,
		validate: func(ctx context.Context, args tableArguments, diags *diag.Diagnostics) { args.decode(ctx, diags) },
	}
}

type tableArguments struct {
	addressArguments
	checkArguments

	AllowCopy         bool     `tfsdk:"allow_metastore_copy"`
	Details           *bool    `tfsdk:"details"`
	IncludeParameters globList `tfsdk:"include_parameters"`
	IncludeStats      bool     `tfsdk:"include_stats"`
}

// decode reports all that is wrong with the address and the contract block, as far as they are known.
func (a tableArguments) decode(ctx context.Context, diags *diag.Diagnostics) (tableAddress, *contract.Contract) {
	address, err := a.address()
	addFailure(diags, err)
	summary := "Invalid contract"
	if address.name.Database != "" && address.name.Table != "" {
		summary += display.Printable(" for " + address.name.String())
	}
	wanted, faults := decodeContract(wire.Withheld(ctx, contractBlockName))
	for _, fault := range faults {
		at := path.Root(contractBlockName)
		if fault.Key != "" {
			at = at.AtName(fault.Key)
		}
		diags.AddAttributeError(at, summary, sentence(fault.Err.Error()))
	}
	return address, wanted
}

func readTable(ctx context.Context, systems *systemRegistry, args tableArguments, diags *diag.Diagnostics) (result tableResult, err error) {
	address, wanted := args.decode(ctx, diags)
	if diags.HasError() {
		return result, nil
	}
	source, err := address.open(systems)
	if err != nil {
		return result, err
	}
	loaded, outcome, err := args.applyMaxFiles(source).ReadTable(ctx, lake.TableRequest{
		Name: address.name, AllowCopy: args.AllowCopy, Contract: wanted, MaxPartitions: args.maxPartitions(),
	})
	if err != nil {
		return result, err
	}
	addWarnings(diags, loaded.Name, outcome.Findings)
	found := report.Text{Findings: outcome.Findings}
	if enforce(found, args.OnViolation, diags); diags.HasError() {
		return result, nil
	}
	result = tableResult{
		addressResult: address.result(), tableSummary: summarize(loaded, args.IncludeParameters.compile()), checkOutputs: newCheckOutputs(found),
		InputFormat: wire.Text(loaded.Stored.InputFormat), OutputFormat: wire.Text(loaded.Stored.OutputFormat),
	}
	if args.Details == nil || *args.Details {
		err = result.addDetails(loaded)
	}
	if err != nil || !args.IncludeStats {
		return result, err
	}
	statistics, err := source.Statistics(ctx, loaded)
	result.Stats = newStatsValues(statistics)
	return result, err
}
