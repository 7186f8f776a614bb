package migration

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/finding"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/sql/ddl"
	"terraform-provider-recap/internal/sql/definition"
	"terraform-provider-recap/internal/sql/resolve"
	"terraform-provider-recap/internal/sql/syntax"
	"terraform-provider-recap/internal/table"
)

// bindingsBySchemaMode has Spark 4's default for the empty mode.
var bindingsBySchemaMode = map[ddl.SchemaMode]definition.Binding{
	"": definition.BindWithCasts, "COMPENSATION": definition.BindWithCasts, "BINDING": definition.BindByName,
	"TYPE EVOLUTION": definition.BindTypeEvolution, "EVOLUTION": definition.BindSchemaEvolution,
}

func (s *session) getNamespace() []string {
	if s.database == "" {
		return nil
	}
	return []string{s.database}
}

// resolveQuery resolves a query against the latest versions, and fails if the engine would reject it.
func (a *applier) resolveQuery(ctx context.Context, query ddl.Query) (resolve.Result, error) {
	var firstErr error
	findTable := func(reference resolve.Reference) resolve.Table {
		if temporary, exists := a.temporaryViews[reference.Name.Object]; exists && (!reference.Qualified || reference.Name.Database == "global_temp") {
			return resolve.Table{Query: temporary}
		}
		if reference.Name.Database == "" {
			_, err := a.resolveName(ctx, ddl.Name{reference.Name.Object})
			firstErr = cmp.Or(firstErr, err)
		}
		if firstErr != nil || !a.isOwnCatalog(reference.Catalog) {
			return resolve.Table{}
		}
		version, err := a.getVersion(ctx, reference.Name)
		if err == nil && !version.Exists() {
			err = newConflictError("its query reads %s, which does not exist", display.Printable(reference.Name.String()))
		}
		if firstErr = err; err != nil || version.Table == nil {
			return resolve.Table{}
		}
		return resolve.Table{Columns: a.getVisibleColumns(version.Table), Format: version.Table.Format}
	}
	tree, _ := syntax.Parse(query.Text, a.dialect) // The result is open, or lacks types, where a part is not understood.
	result := resolve.Query(tree, resolve.Session{Dialect: a.dialect, Catalog: a.catalog, Namespace: a.getNamespace()}, resolve.Schemas{FindTable: findTable})
	if index := slices.IndexFunc(result.Findings, finding.Finding.IsViolation); index >= 0 && firstErr == nil {
		firstErr = newConflictError("its query does not resolve: expected %s, found %s",
			display.Printable(result.Findings[index].Expected), display.Printable(result.Findings[index].Actual))
	}
	return result, firstErr
}

// getVisibleColumns gives Trino the timestamps of a Hive table as it sees them, without a time zone.
func (a *applier) getVisibleColumns(t *table.Table) *recap.Type {
	if !a.isEngine(syntax.Trino) || isLakeFormat(t.Format) || t.ZonedView {
		return t.Schema.Type
	}
	return t.Schema.Rewrite(func(node recap.Node) recap.Node {
		if node.Equal(recap.Timestamp) {
			node.Type = recap.TimestampNTZ
		}
		return node
	})
}

// resolveColumns returns the columns of a table or view that is defined by a query, and the paths of those whose type is unknown.
func (a *applier) resolveColumns(ctx context.Context, query ddl.Query, aliases []string) (columns []recap.Node, unknownColumns []string, err error) {
	result, err := a.resolveQuery(ctx, query)
	if err != nil {
		return nil, nil, err
	}
	return a.nameColumns(result, aliases)
}

func (a *applier) nameColumns(result resolve.Result, aliases []string) (columns []recap.Node, unknownColumns []string, err error) {
	switch {
	case result.Open && aliases == nil:
		return nil, nil, newUnknownEffectError("list the columns instead of *, or if its tables are in this metastore, add their catalog to catalog_aliases",
			"the columns of its query cannot be established")
	case result.Open:
		result.Columns = make([]resolve.Column, len(aliases))
	case aliases != nil && len(aliases) != len(result.Columns):
		return nil, nil, newRejectionError("name each column", "it names %s, and its query has %d", display.Count(len(aliases), "column"), len(result.Columns))
	}
	for index, output := range result.Columns {
		column := recap.Node{Name: output.Name, Type: output.Type, Optional: true}
		switch {
		case aliases != nil:
			column.Name = aliases[index]
		case column.Name == "" && a.isEngine(syntax.Hive):
			column.Name = "_c" + strconv.Itoa(index)
		case column.Name == "":
			return nil, nil, newUnknownEffectError("give it an alias", "column %d of its query has no name", index+1)
		}
		if output.Type == nil || output.Approximate || output.Type.Equal(recap.Void) {
			column.Type, unknownColumns = recap.Void, append(unknownColumns, recap.Step{Name: column.Name}.After(""))
		}
		column.Type = column.AllOptional()
		columns = append(columns, column)
	}
	if _, err := recap.StructOf(columns); err != nil {
		return nil, nil, newRejectionError("give them aliases", "two columns of its query have the same name")
	}
	return columns, unknownColumns, nil
}

func (a *applier) createTemporaryView(ctx context.Context, statement *ddl.CreateView) error {
	var known *resolve.Result
	if statement.Query.Text != "" {
		result, err := a.resolveQuery(ctx, statement.Query)
		if err != nil {
			return err
		}
		if statement.Columns == nil {
			known = &result
		}
	}
	a.temporaryViews[recap.Fold(statement.Name[len(statement.Name)-1])] = known
	return nil
}

func (a *applier) createView(ctx context.Context, statement *ddl.CreateView) error {
	if statement.Temporary || statement.MustExist && a.isTemporary(statement.Name) {
		return a.createTemporaryView(ctx, statement)
	}
	name, existing, err := a.resolveCreatedName(ctx, statement.Name, statement.IfNotExists || statement.Replace)
	switch {
	case err != nil || existing.Exists() && statement.IfNotExists:
		return err
	case !existing.Exists() && statement.MustExist:
		return newConflictError("there is no view %s", display.Printable(name.String()))
	}
	if _, err := a.getExistingDatabase(ctx, name.Database); err != nil {
		return err
	}
	result, err := a.resolveQuery(ctx, statement.Query)
	if err := cmp.Or(checkObjectKind(name, existing, true), err); err != nil {
		return err
	}
	version := &Version{}
	var columns []recap.Node
	if columns, version.UnknownColumns, err = a.nameColumns(result, statement.Columns); err != nil {
		return err
	}
	created, err := table.NewWithColumns(&catalog.Table{Database: name.Database, Name: name.Object, Type: "VIRTUAL_VIEW"}, a.Loader.Engines, columns, nil)
	if err != nil {
		return err
	}
	query := a.buildViewQuery(statement, result)
	if statement.MustExist && existing.Table != nil && len(existing.Table.View.Queries) > 0 && existing.Table.View.Queries[0].Dialect == query.Dialect {
		query.Binding = existing.Table.View.Queries[0].Binding
	}
	version.Table, version.record = created.WithView(table.View{Queries: []definition.Query{query}, Materialized: statement.Materialized}), created.Stored
	version.Table.ZonedView = a.isEngine(syntax.Trino) || query.IsRepresentation
	return a.storeVersion(ctx, name, version)
}

// buildViewQuery returns the query of a new view as the session's engine stores it.
func (a *applier) buildViewQuery(statement *ddl.CreateView, result resolve.Result) definition.Query {
	query := definition.Query{Dialect: syntax.EngineNames[a.dialect.Engine], SQL: statement.Query.Text, Catalog: a.catalog, Namespace: a.getNamespace()}
	switch {
	case a.isEngine(syntax.Trino):
		query.Binding = definition.BindExactly
	case a.isEngine(syntax.Hive):
		// Hive stores the query with each * expanded, which binding by name reproduces.
		query.Binding = definition.BindAsHive
	case a.getCatalog(statement.Name, maxNamePartCount) != "":
		query.Binding, query.IsRepresentation = definition.BindByPosition, true
	default:
		query.Binding, query.ANSI = bindingsBySchemaMode[statement.SchemaMode], true
	}
	if statement.Columns == nil {
		return query
	}
	for _, column := range result.Columns {
		query.OutputNames = append(query.OutputNames, column.Name)
	}
	if result.Open || slices.Contains(query.OutputNames, "") {
		query.OutputNames, query.Binding = nil, definition.BindByPosition
	}
	return query
}

// alterView ignores the properties of a view, on which no reader depends.
func alterView(version *Version, action ddl.Action) {
	if action, setsMode := action.(*ddl.SetSchemaMode); setsMode {
		view := version.Table.View
		view.Queries = slices.Clone(view.Queries)
		for index := range view.Queries {
			view.Queries[index].Binding = bindingsBySchemaMode[action.Mode]
		}
		version.Table = version.Table.WithView(view)
	}
}
