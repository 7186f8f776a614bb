package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/lake"
	"terraform-provider-recap/internal/migration"
	"terraform-provider-recap/internal/report"
	"terraform-provider-recap/internal/sql/syntax"
)

func newImpactDataSource() datasource.DataSource {
	return &dataSource[impactArguments, impactResult]{
		name: "recap_hms_impact", schema: getImpactSchema, read: readImpact,
		validate: func(ctx context.Context, args impactArguments, diags *diag.Diagnostics) {
			args.buildRequest(ctx, diags)
		},
	}
}

func getImpactSchema() schema.Schema {
	columnList := types.ListType{ElemType: types.ObjectType{AttrTypes: map[string]attr.Type{"name": types.StringType, "type": types.StringType}}}
	attributes := withCheckAttributes(withLake(map[string]schema.Attribute{
		"migrations": plainAttribute(stringMap, optional,
			"The pending migrations, as a map from a file's name to its SQL. They are applied in the natural order of the names, so `V2` precedes `V10`."),
		"dialect": newDialectAttribute(),
		"proposed_tables": schema.MapNestedAttribute{
			Optional: true,
			MarkdownDescription: "A map from `database.table` to the lists that a resource such as `aws_glue_catalog_table` is about to set. " +
				"A null entry drops the table. They apply after `migrations`.",
			NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"columns":        plainAttribute(columnList, optional, "All columns but the partition keys, each with a `name` and a `type`."),
				"partition_keys": plainAttribute(columnList, optional, "The partition keys, each with a `name` and a `type`. By default they stay as they are."),
			}},
		},
		"database": schema.StringAttribute{
			Optional: true, Validators: notEmpty,
			MarkdownDescription: "The database for tables that the migrations or the documents name without one.",
		},
		"include": globsAttribute("Table globs for the views among which to look for dependents. The default is all. A view with a contract is always included."),
		"exclude": globsAttribute("Table globs for the views among which not to look."),
		"mermaid": plainAttribute(types.StringType, computed,
			"A Mermaid flowchart of the changed tables, and of the views and contracts that depend on them. Empty if nothing changes."),
	}))
	contractsAttributes := contractsSchema().Attributes
	for _, name := range []string{"files", "documents", "ignore", "severity", "allow_metastore_copy_for"} {
		attributes[name] = contractsAttributes[name]
	}
	return schema.Schema{
		MarkdownDescription: "Predicts what a change would break, before it is made. It applies the change in memory, checks the changed tables " +
			"and every view that depends on them, and reports only what is new. It writes nothing. See [Impact analysis](../guides/impact.md).",
		Attributes: attributes,
	}
}

type impactArguments struct {
	lakeArguments
	checkArguments

	Migrations     types.Map    `tfsdk:"migrations"`
	Dialect        types.String `tfsdk:"dialect"`
	ProposedTables types.Map    `tfsdk:"proposed_tables"`
	Database       types.String `tfsdk:"database"`
	Ignore         types.Map    `tfsdk:"ignore"`
	Severity       types.Map    `tfsdk:"severity"`
	Include        globList     `tfsdk:"include"`
	Exclude        globList     `tfsdk:"exclude"`
	AllowCopyFor   globList     `tfsdk:"allow_metastore_copy_for"`
}

type impactResult struct {
	checkOutputs `msgpack:",inline"`

	Mermaid string `msgpack:"mermaid"`
}

// buildRequest parses the arguments that are known, and reports what is wrong with them. It omits the globs.
func (a impactArguments) buildRequest(ctx context.Context, diags *diag.Diagnostics) lake.ImpactRequest {
	if a.Migrations.IsNull() && a.ProposedTables.IsNull() {
		diags.AddError("No change to analyze", "Set migrations or proposed_tables. An empty map means that no change is pending.")
	}
	shared := contractsArguments{Database: a.Database, Dialect: a.Dialect, Ignore: a.Ignore}
	request := lake.ImpactRequest{
		Check:   lake.CheckRequest{Ignore: shared.ignores(ctx, diags), Severities: decodeSeverities(a.Severity, diags), MaxPartitions: a.maxPartitions()},
		Scripts: a.parseMigrations(ctx, diags), Proposals: a.decodeProposals(ctx, diags),
	}
	request.Check.Contracts = shared.parseOptionalContracts(ctx, diags)
	return request
}

// parseOptionalContracts parses the files of a block that needs none, and whose database may serve another argument.
func (a contractsArguments) parseOptionalContracts(ctx context.Context, diags *diag.Diagnostics) lake.Contracts {
	if files, err := decodeContractFiles(ctx); err == nil && files.elementCount == 0 {
		return lake.Contracts{}
	}
	a.Databases = types.MapNull(types.StringType)
	var contractDiags diag.Diagnostics
	contracts := a.parseContracts(ctx, &contractDiags)
	if contractDiags.HasError() && !a.Database.IsNull() {
		// recap_hms_contracts rejects a database that no document needs.
		var retryDiags diag.Diagnostics
		a.Database = types.StringNull()
		if contracts = a.parseContracts(ctx, &retryDiags); !retryDiags.HasError() {
			contractDiags = retryDiags
		}
	}
	diags.Append(contractDiags...)
	return contracts
}

func (a impactArguments) parseMigrations(ctx context.Context, diags *diag.Diagnostics) []migration.Script {
	if !areKnown(ctx, a.Migrations, a.Dialect, a.Database) {
		return nil
	}
	files := map[string]string{}
	for name, value := range a.Migrations.Elements() {
		text, _ := value.(types.String)
		if files[name] = text.ValueString(); text.IsNull() {
			diags.AddAttributeError(path.Root("migrations"), "Invalid migration", "The entry "+display.Quote(name)+" is null; give its SQL, or remove it.")
		}
	}
	dialect, err := syntax.ParseDialect(cmp.Or(a.Dialect.ValueString(), syntax.EngineNames[syntax.Spark]))
	if err != nil {
		return nil // The attribute's validator reports it.
	}
	scripts, err := migration.ParseScripts(files, dialect, a.Database.ValueString())
	if err != nil {
		diags.AddAttributeError(path.Root("migrations"), "Invalid migration", "In "+err.Error()+".")
	}
	return scripts
}

type proposedColumn struct {
	Name string `tfsdk:"name"`
	Type string `tfsdk:"type"`
}

// toCatalogColumns returns nil only for nil.
func toCatalogColumns(proposed []proposedColumn) (columns []catalog.Column) {
	if proposed != nil {
		columns = make([]catalog.Column, len(proposed))
	}
	for index, column := range proposed {
		columns[index] = catalog.Column{Name: column.Name, Type: column.Type}
	}
	return columns
}

func (a impactArguments) decodeProposals(ctx context.Context, diags *diag.Diagnostics) map[string]*migration.Proposal {
	if !areKnown(ctx, a.ProposedTables) || a.ProposedTables.IsNull() {
		return nil
	}
	var entries map[string]*struct {
		Columns       []proposedColumn `tfsdk:"columns"`
		PartitionKeys []proposedColumn `tfsdk:"partition_keys"`
	}
	diags.Append(a.ProposedTables.ElementsAs(ctx, &entries, true)...)
	proposals := make(map[string]*migration.Proposal, len(entries))
	for key, entry := range entries {
		if proposals[key] = nil; entry != nil {
			proposals[key] = &migration.Proposal{Columns: toCatalogColumns(entry.Columns), PartitionKeys: toCatalogColumns(entry.PartitionKeys)}
		}
	}
	return proposals
}

func readImpact(ctx context.Context, systems *systemRegistry, args impactArguments, diags *diag.Diagnostics) (result impactResult, err error) {
	request := args.buildRequest(ctx, diags)
	if diags.HasError() {
		return result, nil
	}
	request.Check.AllowCopy, request.Views = args.AllowCopyFor.compile(), lake.ViewSelection{Include: args.Include.compile(), Exclude: args.Exclude.compile()}
	source, err := args.open(systems)
	if err != nil {
		return result, err
	}
	impact, err := args.applyMaxFiles(source).PredictImpact(ctx, request)
	if err != nil {
		return result, err
	}
	text := report.Text{Findings: impact.Findings, Checked: len(impact.Checked)}
	addWarnings(diags, "the change", impact.Findings)
	enforce(text, args.OnViolation, diags)
	return impactResult{newCheckOutputs(text), report.PrintMermaid(impact.Graph)}, nil
}
