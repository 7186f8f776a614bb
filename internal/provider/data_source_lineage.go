package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/lake"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/report"
)

func newLineageDataSource() datasource.DataSource {
	return &dataSource[lineageArguments, lineageResult]{
		name: "recap_hms_lineage", schema: getLineageSchema, read: readLineage,
		validate: func(ctx context.Context, args lineageArguments, diags *diag.Diagnostics) {
			args.buildRequest(ctx, diags)
		},
	}
}

func getLineageSchema() schema.Schema {
	dependentType := types.ObjectType{AttrTypes: map[string]attr.Type{
		"name": types.StringType, "kind": types.StringType, "depth": types.Int64Type, "owner": types.StringType, "columns": stringList,
	}}
	return schema.Schema{
		MarkdownDescription: "Lists the views, SQL files and contracts that use a table or a column, at any depth. See [Lineage](../guides/sql.md#lineage).",
		Attributes: withLake(map[string]schema.Attribute{
			"table": schema.StringAttribute{Required: true, Validators: notEmpty, MarkdownDescription: "The table or view, as `database.name`."},
			"column": schema.StringAttribute{
				Optional: true, Validators: notEmpty,
				MarkdownDescription: "The path of a column or field, such as `items[].qty`. Only what uses it is listed.",
			},
			"files":   plainAttribute(stringMap, optional, "Contract documents and `.sql` files, as for `recap_hms_contracts`."),
			"dialect": newDialectAttribute(),
			"database": schema.StringAttribute{
				Optional: true, Validators: notEmpty, MarkdownDescription: "The database for tables that `table` or the files name without one.",
			},
			"include": globsAttribute("Table globs for the views among which to look. The default is all. A view with a contract is always included."),
			"exclude": globsAttribute("Table globs for the views among which not to look."),
			"dependents": plainAttribute(types.ListType{ElemType: dependentType}, computed,
				"What uses it, sorted by `depth` and `name`. `kind` is `view`, `query` or `contract`, and `depth` is 1 for a direct use. "+
					"`columns` contains the paths of the table that it uses, and `*` if its SQL is not fully understood. `owner` may be null."),
			"mermaid": plainAttribute(types.StringType, computed, "The same as a Mermaid flowchart."),
		}),
	}
}

type lineageArguments struct {
	lakeArguments

	Table    types.String `tfsdk:"table"`
	Column   types.String `tfsdk:"column"`
	Dialect  types.String `tfsdk:"dialect"`
	Database types.String `tfsdk:"database"`
	Include  globList     `tfsdk:"include"`
	Exclude  globList     `tfsdk:"exclude"`
}

type lineageResult struct {
	Dependents []dependentValue `msgpack:"dependents"`
	Mermaid    string           `msgpack:"mermaid"`
}

type dependentValue struct {
	Name    string   `msgpack:"name"`
	Kind    string   `msgpack:"kind"`
	Depth   int      `msgpack:"depth"`
	Owner   *string  `msgpack:"owner"`
	Columns []string `msgpack:"columns"`
}

// buildRequest parses the arguments that are known, and reports what is wrong with them. It omits the globs.
func (a lineageArguments) buildRequest(ctx context.Context, diags *diag.Diagnostics) (request lake.LineageRequest) {
	database, name, isQualified := strings.Cut(a.Table.ValueString(), ".")
	if !isQualified {
		database, name = a.Database.ValueString(), database
	}
	request.Table = lake.TableName{Database: database, Table: name}
	if areKnown(ctx, a.Table, a.Database) && (database == "" || name == "" || strings.Contains(name, ".")) {
		diags.AddAttributeError(path.Root("table"), "Invalid table", "Write "+display.Quote(a.Table.ValueString())+" as database.name, or set database.")
	}
	if text := a.Column.ValueString(); text != "" {
		var err error
		if request.Column, err = recap.ParsePath(text); err != nil {
			diags.AddAttributeError(path.Root("column"), "Invalid column", sentence(err.Error()))
		}
	}
	shared := contractsArguments{Database: a.Database, Dialect: a.Dialect}
	request.Contracts = shared.parseOptionalContracts(ctx, diags)
	return request
}

func readLineage(ctx context.Context, systems *systemRegistry, args lineageArguments, diags *diag.Diagnostics) (result lineageResult, err error) {
	request := args.buildRequest(ctx, diags)
	if diags.HasError() {
		return result, nil
	}
	request.Views = lake.ViewSelection{Include: args.Include.compile(), Exclude: args.Exclude.compile()}
	source, err := args.open(systems)
	if err != nil {
		return result, err
	}
	lineage, err := source.FindLineage(ctx, request)
	if err != nil {
		return result, err
	}
	addWarnings(diags, "the lineage of "+request.Table.String(), lineage.Warnings)
	result = lineageResult{Dependents: make([]dependentValue, len(lineage.Dependents)), Mermaid: report.PrintMermaid(lineage.Graph)}
	for index, dependent := range lineage.Dependents {
		value := dependentValue{Name: dependent.Name, Kind: string(dependent.Kind), Depth: dependent.Depth, Columns: append([]string{}, dependent.Columns...)}
		if dependent.Owner != "" {
			value.Owner = &dependent.Owner
		}
		result.Dependents[index] = value
	}
	return result, nil
}
