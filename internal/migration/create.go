package migration

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-recap/internal/advice"
	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/finding"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/fileformat"
	"terraform-provider-recap/internal/sql/ddl"
	"terraform-provider-recap/internal/sql/syntax"
	"terraform-provider-recap/internal/table"
)

// tableBuilder builds the table that a CREATE TABLE statement defines.
type tableBuilder struct {
	*applier
	// The statement is a copy, in which Trino's properties and the defaults have been made explicit.
	ddl.CreateTable
	name    Name
	version *Version
	// replaced is the table that REPLACE TABLE keeps the identity of, or nil.
	replaced *table.Table
}

func (a *applier) createTable(ctx context.Context, statement *ddl.CreateTable) error {
	if statement.Temporary {
		a.temporaryViews[recap.Fold(statement.Name[len(statement.Name)-1])] = nil
		return nil
	}
	name, existing, err := a.resolveCreatedName(ctx, statement.Name, statement.IfNotExists || statement.Replace)
	switch {
	case err != nil || existing.Exists() && statement.IfNotExists:
		return err
	case existing.Exists() || statement.MustExist:
		if existing, err = a.getReadableVersion(ctx, name); err != nil {
			return err
		}
	}
	builder := tableBuilder{a, *statement, name, &Version{partitions: &partitionLog{metastore: a.Loader.Metastore}}, existing.Table}
	if err := cmp.Or(checkObjectKind(name, existing, false), builder.build(ctx)); err != nil {
		return fmt.Errorf("%s: %w", display.Printable(name.String()), err)
	}
	return a.storeVersion(ctx, name, builder.version)
}

// resolveCreatedName returns the name that a CREATE statement gives, and what has that name now.
// It is a conflict if something does, unless mayExist is set.
func (a *applier) resolveCreatedName(ctx context.Context, written ddl.Name, mayExist bool) (name Name, existing *Version, err error) {
	if name, err = a.resolveName(ctx, written); err != nil {
		return name, nil, err
	}
	if existing, err = a.getVersion(ctx, name); err == nil && existing.Exists() && !mayExist {
		err = newConflictError("%s already exists", display.Printable(name.String()))
	}
	return name, existing, err
}

func (b *tableBuilder) build(ctx context.Context) error {
	defaultLocation, err := b.getDefaultLocation(ctx, b.name)
	if err != nil {
		return err
	}
	b.Properties, b.SerDeProperties = applyProperties(b.Properties, &ddl.SetProperties{}), applyProperties(b.SerDeProperties, &ddl.SetProperties{})
	if err := cmp.Or(b.copyLikeTable(ctx), b.translateConnectorProperties(), b.addQueryColumns(ctx)); err != nil {
		return err
	}
	b.chooseProvider()
	path, _ := fileformat.SparkOption(b.Options, sparkPathKey)
	b.Location = cmp.Or(b.Location, path)
	record := &catalog.Table{Database: b.name.Database, Name: b.name.Object, Type: managedTable, Location: cmp.Or(b.Location, defaultLocation)}
	if b.External || b.Location != "" && !b.isEngine(syntax.Hive) {
		record.Type = externalTable
	}
	format := recap.Format(fileformat.Name(b.Provider))
	if b.Replace && !isLakeFormat(format) || b.replaced != nil && b.replaced.Format != format {
		return newRejectionError("drop the table and create it", "only a table of a format such as Delta or Iceberg can be replaced, by one of that format")
	}
	switch {
	case b.Query != nil && !b.WithNoData:
		b.version.hasWrittenFiles = true
		b.version.markUnpredictable("the files and partitions that CREATE TABLE AS writes depend on its rows", append(slices.Clip(allFileRules), finding.PartitionMissing)...)
	case b.Location == "" || b.deletedLocations[recap.CanonicalLocation(record.Location)] || b.Replace:
		b.version.IsEmpty = true
	default:
		b.version.HasNewDirectories = true
	}
	if isLakeFormat(format) {
		return b.buildLakeTable(ctx, record, format)
	}
	b.version.HasExternalSchema = b.Provider != "" && !fileformat.IsPlainFiles(string(format))
	if err := b.fillRecord(record); err != nil {
		return err
	}
	if b.version.Table, err = table.New(record, b.Loader.Engines); err == nil {
		b.version.record = record
		return nil
	}
	if b.Provider == "" && (b.StorageHandler != "" || !fileformat.IsKnownSerDe(record.SerDe)) {
		// The metastore runs a SerDe only for a table that it has.
		b.version.record, b.version.HasExternalSchema = record, true
		b.version.Err = &table.UnreadableError{Table: b.name.String(), Cause: advice.Errorf("check the table after the migration",
			"only %s knows its columns", display.Quote(cmp.Or(b.StorageHandler, record.SerDe)))}
		return nil
	}
	return b.resolveRecord(ctx, b.version, record)
}

// chooseProvider makes the table's data source or format explicit. It stays empty for a table with a SerDe.
func (b *tableBuilder) chooseProvider() {
	usesDefaultSource := b.isEngine(syntax.Spark) && b.Format == ddl.FileFormat{} && len(b.SerDeProperties) == 0
	switch {
	case strings.EqualFold(b.Provider, "hive"):
		b.Provider = ""
		if keyword, _ := fileformat.SparkOption(b.Options, "fileFormat"); keyword != "" {
			b.Format.Keyword = keyword
		}
	case b.Provider != "":
	case strings.EqualFold(b.Properties["table_type"], "iceberg") || strings.HasPrefix(b.StorageHandler, "org.apache.iceberg."):
		b.Provider = string(recap.FormatIceberg)
	case usesDefaultSource && b.replaced != nil && isLakeFormat(b.replaced.Format):
		b.Provider = string(b.replaced.Format)
	case usesDefaultSource && slices.ContainsFunc(slices.Collect(maps.Keys(b.Properties)), func(key string) bool { return strings.HasPrefix(key, "delta.") }):
		b.Provider = string(recap.FormatDelta)
	case b.isEngine(syntax.Spark) && b.getCatalog(b.Name, maxNamePartCount) != "":
		// Spark's session catalog is the only one that creates other tables.
		b.Provider = string(recap.FormatIceberg)
	case usesDefaultSource && b.Replace:
		// The statement can run only where the default is a format such as Delta, as it is in Databricks.
		b.Provider = string(recap.FormatDelta)
	case usesDefaultSource:
		b.Provider = fileformat.Parquet
	}
}

func (b *tableBuilder) copyLikeTable(ctx context.Context) error {
	if b.Like == nil {
		return nil
	}
	name, err := b.resolveName(ctx, b.Like)
	if err != nil {
		return err
	}
	source, err := b.getReadableVersion(ctx, name)
	if err != nil {
		return err
	}
	columns := make([]ddl.Column, len(source.Table.Schema.Fields))
	for index, column := range source.Table.Schema.Fields {
		columns[index] = ddl.Column{Path: ddl.Name{column.Name}, Type: column.Type, NotNull: !column.Optional}
	}
	b.Columns, b.version.UnknownColumns = slices.Insert(slices.Clone(b.Columns), b.LikeIndex, columns...), source.UnknownColumns
	if b.LikeColumnsOnly || source.Table.Format == recap.FormatView {
		return nil
	}
	for _, key := range copyLakeTable(source.Table).keys {
		if key.source != nil && key.prefix == "" {
			b.Partitioning = append(slices.Clip(b.Partitioning), ddl.Transform{Column: ddl.Name{key.source.Name}})
		}
	}
	record := source.record
	b.Buckets = ddl.Buckets{Columns: record.BucketColumns, Count: record.BucketCount}
	switch format := source.Table.Format; {
	case b.Provider != "" || b.Format != ddl.FileFormat{}:
	case format == recap.FormatSpark || isLakeFormat(format):
		b.Provider, b.Options = cmp.Or(record.Parameters[sparkProviderKey], string(format)), applyProperties(record.SerDeParameters, &ddl.SetProperties{Unset: []string{sparkPathKey}})
	default:
		b.Format = ddl.FileFormat{InputFormat: record.InputFormat, OutputFormat: record.OutputFormat, SerDe: record.SerDe}
		maps.Copy(b.SerDeProperties, record.SerDeParameters)
	}
	return nil
}

func (b *tableBuilder) addQueryColumns(ctx context.Context) error {
	if b.Query == nil {
		return nil
	}
	if len(b.Columns) > 0 {
		return newRejectionError("remove the list of columns", "CREATE TABLE AS takes its columns from the query")
	}
	columns, unknownColumns, err := b.resolveColumns(ctx, *b.Query, b.ColumnAliases)
	for _, column := range columns {
		b.Columns = append(b.Columns, ddl.Column{Path: ddl.Name{column.Name}, Type: column.Type})
	}
	b.version.UnknownColumns = unknownColumns
	return err
}

// buildSchema returns the declared columns and partition keys, with the types that the format stores.
func (b *tableBuilder) buildSchema(format recap.Format) (*schema, error) {
	editor := columnEditor{newSchema(&recap.Type{Kind: recap.Struct}, nil, nil), columnRules{engine: b.dialect.Engine, format: format}}
	names := map[string]bool{}
	partitioning := slices.Clone(b.Partitioning)
	for index, column := range slices.Concat(b.Columns, b.PartitionColumns) {
		if name := recap.Fold(column.Path[0]); names[name] || len(column.Path) > 1 {
			return nil, newRejectionError("give each column one plain name", "the column %s is repeated or nested", quoteName(column.Path))
		}
		if names[recap.Fold(column.Path[0])] = true; index >= len(b.Columns) {
			partitioning = append(partitioning, ddl.Transform{Column: column.Path})
		}
		if err := editor.insertColumn(editor.root, column.Path[0], column); err != nil {
			return nil, err
		}
	}
	return editor.schema, editor.changePartitioning(&ddl.ChangePartitioning{Add: partitioning})
}

// fillRecord completes the record of a table whose schema is in the metastore.
func (b *tableBuilder) fillRecord(record *catalog.Table) error {
	declared, err := b.buildSchema(recap.FormatHive)
	if err != nil {
		return err
	}
	hasAvroSchema := slices.ContainsFunc([]string{"avro.schema.literal", "avro.schema.url"}, func(key string) bool { return b.Properties[key]+b.SerDeProperties[key] != "" })
	if len(b.Columns) == 0 && !hasAvroSchema && !b.version.HasExternalSchema {
		return newUnknownEffectError("declare the columns", "the engine infers the table's columns")
	}
	var dataColumns, keyColumns []recap.Node
	for _, key := range declared.keys {
		if key.prefix != "" || key.source.parent != declared.root {
			return newRejectionError("use Iceberg", "only a column can be a partition key of this table")
		}
		keyColumns = append(keyColumns, key.source.buildNode())
	}
	for index, column := range declared.root.children {
		if declared.isPartitionSource(column) {
			continue
		}
		if dataColumns = append(dataColumns, column.buildNode()); index >= len(dataColumns) && !b.isEngine(syntax.Spark) {
			return newRejectionError("move them to the end", "the partition keys are not the last columns")
		}
	}
	record.Columns, record.PartitionKeys = printColumns(dataColumns), printColumns(keyColumns)
	record.Parameters, record.SerDeParameters = b.Properties, b.SerDeProperties
	if b.StorageHandler != "" {
		record.Parameters["storage_handler"] = b.StorageHandler
	}
	if b.Provider != "" {
		if err := b.describeDataSource(record, slices.Concat(dataColumns, keyColumns)); err != nil {
			return err
		}
	} else {
		record.BucketColumns, record.BucketCount = b.Buckets.Columns, b.Buckets.Count
	}
	classes, err := resolveFileFormat(b.Format)
	record.InputFormat, record.OutputFormat, record.SerDe = classes.InputFormat, classes.OutputFormat, classes.SerDe
	return err
}

// describeDataSource sets the properties by which Spark describes a table that it reads without a SerDe.
func (b *tableBuilder) describeDataSource(record *catalog.Table, columns []recap.Node) error {
	schemaJSON, err := appendSparkFields(emptySparkStruct, columns)
	record.Parameters[sparkProviderKey], record.Parameters[sparkSchemaKey] = b.Provider, string(schemaJSON)
	setList := func(countKey, prefix string, values []string) {
		for index, value := range values {
			record.Parameters[sparkSchemaKey+countKey], record.Parameters[sparkSchemaKey+prefix+strconv.Itoa(index)] = strconv.Itoa(len(values)), value
		}
	}
	var keyNames []string
	for _, key := range record.PartitionKeys {
		keyNames = append(keyNames, key.Name)
	}
	record.Parameters["spark.sql.partitionProvider"] = "catalog"
	setList(".numPartCols", ".partCol.", keyNames)
	if setList(".numBucketCols", ".bucketCol.", b.Buckets.Columns); b.Buckets.Count > 0 {
		record.Parameters[sparkSchemaKey+".numBuckets"] = strconv.Itoa(b.Buckets.Count)
	}
	record.SerDeParameters = applyProperties(b.Options, &ddl.SetProperties{Set: map[string]string{sparkPathKey: record.Location}})
	// Spark gives the SerDe of Parquet and ORC for other engines' sake, and a placeholder for the rest.
	if b.Format.Keyword = fileformat.Name(b.Provider); b.Format.Keyword != fileformat.Parquet && b.Format.Keyword != fileformat.ORC {
		b.Format.Keyword, record.Columns = fileformat.SequenceFile, []catalog.Column{{Name: "col", Type: "array<string>"}}
	}
	return err
}
