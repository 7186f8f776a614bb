package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-recap/internal/contract"
	"terraform-provider-recap/internal/contract/document"
	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/lake"
	"terraform-provider-recap/internal/report"
)

func newContractsDataSource() datasource.DataSource { return contractsDataSource() }

func contractsDataSource() *dataSource[contractsArguments, contractsResult] {
	return &dataSource[contractsArguments, contractsResult]{
		name: "recap_hms_contracts", schema: contractsSchema, read: readContracts,
		validate: func(ctx context.Context, args contractsArguments, diags *diag.Diagnostics) {
			args.parseContracts(ctx, diags)
			args.ignores(ctx, diags)
			decodeSeverities(args.Severity, diags)
		},
	}
}

func contractsSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Checks any number of tables against contract documents, in batches and with one report. " +
			"A table glob, such as `sales.*`, matches either `database.name` or the name alone, in any letter case.",
		Attributes: withCheckAttributes(withLake(map[string]schema.Attribute{
			"files": plainAttribute(stringMap, optional,
				"The contracts, as a map from a file's name to its text. Errors and violations give the name. Each text is YAML or JSON: "+
					"a [contract document](../guides/documents.md), an Open Data Contract Standard v3 file or a dbt properties file. "+
					"A name that ends in `.sql` contains [a consumer's statements](../guides/sql.md) instead. Where several cover one table, all must pass."),
			"dialect": newDialectAttribute(),
			"documents": plainAttribute(stringList, optional,
				"Contracts as a list of texts, in addition to `files` or instead of it. Errors and violations call them `document 1`, `document 2` and so on."),
			"database": schema.StringAttribute{
				Optional: true, Validators: notEmpty,
				MarkdownDescription: "The database for tables that the documents name without one. It is an error if no checked table is in this database.",
			},
			"databases": plainAttribute(stringMap, optional,
				"A map from a database that the documents name to the one to check instead, such as `{ sales = \"sales_staging\" }`. "+
					"Locations, column ids and sources are not compared there, and table globs may use either name. "+
					"A key that the documents do not name is an error."),
			"ignore": plainAttribute(types.MapType{ElemType: keyTypes[contract.TextListMap]}, optional,
				"Waivers for every contract of some tables, as a map from a table glob to a contract's `ignore`: "+
					"`{ \"raw.*\" = { COLUMN_MOVED = [\"*\"] } }`. They stand outside the documents, so a new snapshot keeps them."),
			"exclude": globsAttribute("Table globs for the tables to leave unchecked. One warning lists them."),
			"cover": globsAttribute("Table globs for the tables that must have a contract, such as `[\"sales.*\"]`. " +
				"A matching table that has none, and is not excluded, is a `TABLE_UNGUARDED` violation."),
			"owners": globsAttribute("Globs for the whole text of an `owner`, in any letter case, such as `[\"finance*\"]`. Only these owners' contracts are " +
				"checked. `cover` does not apply then, and unused waivers are not reported. It is an error to select no contract."),
			"severity":                 severityAttribute(),
			"allow_metastore_copy_for": allowCopyForAttribute(),
			"tables":                   plainAttribute(stringList, computed, "The tables that were checked, as `database.name`, sorted."),
		})),
	}
}

type contractsArguments struct {
	lakeArguments
	checkArguments

	Dialect      types.String `tfsdk:"dialect"`
	Database     types.String `tfsdk:"database"`
	Databases    types.Map    `tfsdk:"databases"`
	Ignore       types.Map    `tfsdk:"ignore"`
	Exclude      globList     `tfsdk:"exclude"`
	Cover        globList     `tfsdk:"cover"`
	Owners       globList     `tfsdk:"owners"`
	Severity     types.Map    `tfsdk:"severity"`
	AllowCopyFor globList     `tfsdk:"allow_metastore_copy_for"`
}

type contractsResult struct {
	checkOutputs `msgpack:",inline"`

	Tables []string `msgpack:"tables"`
}

// parseContracts parses the documents, and reports what is wrong with them as far as the arguments are known.
func (a contractsArguments) parseContracts(ctx context.Context, diags *diag.Diagnostics) (contracts lake.Contracts) {
	files, err := decodeContractFiles(ctx)
	var documents document.Set
	switch {
	case err != nil:
	case files.isComplete:
		documents, err = document.Parse(files.known)
	default:
		err = document.Validate(files.known)
	}
	if err == nil && files.isComplete && areKnown(ctx, a.Database, a.Databases, a.Dialect) {
		documents.Dialect = a.Dialect.ValueString()
		var replacements map[string]string
		diags.Append(a.Databases.ElementsAs(ctx, &replacements, true)...)
		contracts, err = lake.PlaceContracts(documents, a.Database.ValueString(), replacements)
	}
	if err != nil {
		diags.AddAttributeError(path.Root(files.argumentName), "Invalid contract documents", sentence(err.Error()))
	}
	return contracts
}

// ignores parses `ignore`, if it is known.
func (a contractsArguments) ignores(ctx context.Context, diags *diag.Diagnostics) (ignores []lake.Ignore) {
	if !areKnown(ctx, a.Ignore) {
		return nil
	}
	var byGlob map[string]map[string][]string
	diags.Append(a.Ignore.ElementsAs(ctx, &byGlob, true)...)
	for _, written := range slices.Sorted(maps.Keys(byGlob)) {
		var ignore lake.Ignore
		var err error
		if ignore.Tables, err = lake.CompileGlob(written); err == nil {
			ignore.Waivers, err = contract.ParseWaivers(byGlob[written])
		}
		if err != nil {
			diags.AddAttributeError(path.Root("ignore").AtMapKey(written), "Invalid waivers for "+display.Quote(written), sentence(err.Error()))
		}
		ignores = append(ignores, ignore)
	}
	return ignores
}

func readContracts(ctx context.Context, systems *systemRegistry, args contractsArguments, diags *diag.Diagnostics) (result contractsResult, err error) {
	request := lake.CheckRequest{
		Contracts: args.parseContracts(ctx, diags), Ignore: args.ignores(ctx, diags), Exclude: args.Exclude.compile(), Cover: args.Cover.compile(),
		AllowCopy: args.AllowCopyFor.compile(), MaxPartitions: args.maxPartitions(),
		Owners: args.Owners.compile(), Severities: decodeSeverities(args.Severity, diags),
	}
	if diags.HasError() {
		return result, nil
	}
	source, err := args.open(systems)
	if err != nil {
		return result, err
	}
	outcome, err := args.applyMaxFiles(source).Check(ctx, request)
	if err != nil {
		return result, err
	}
	found := report.Text{Findings: outcome.Findings, Checked: len(outcome.Checked) + outcome.Unguarded}
	addWarnings(diags, "tables of "+lake.ListDatabasesOf(outcome.Checked), outcome.Findings)
	if len(outcome.Unreadable) > 0 && args.OnViolation != onViolationReport {
		enforce(found, onViolationError, diags) // the read fails, so nothing else could show the report
		addUnreadable(diags, outcome.Unreadable, args.Exclude, lake.TableName.String)
		return result, nil
	}
	enforce(found, args.OnViolation, diags)
	result.checkOutputs = newCheckOutputs(found)
	for _, name := range outcome.Checked {
		result.Tables = append(result.Tables, name.String())
	}
	return result, nil
}
