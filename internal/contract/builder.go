package contract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/finding"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/fileformat"
)

// Contract is what one table must be. It is safe for concurrent use.
type Contract struct {
	root          expectation
	matchers      Matchers
	partitionKeys []partitionKey // nil when not asked for
	format        recap.Format
	closed        bool
	storage       storageRules
	location      locationRule
	sources       sourcesRule
	columnIDs     idRules
	features      featureRule
	files         fileRules
	partitions    partitionRules
	baseline      *baseline // nil unless NewBaseline made the contract
	waivers       waiverList
	given         uint64 // a bit for each key of KeyTable that was decoded

	annotations, inherited Annotations  // its own, and those of its document
	unverified             finding.List // about what its source file asks for and it cannot express
	allowsUnknownAge       bool

	document string
	// The lines of the table's name and of its keys. Each is 0 outside a document.
	line, partitionKeysLine, formatLine, orderLine, closedLine int32
}

// Builder makes a Contract one key at a time, in any order, so that each caller can put its own
// position on an error. The zero value is ready.
type Builder struct {
	Types *TypeCache // optional
	// Matchers widens the types that are given to Property. It is optional.
	Matchers Matchers

	contract   Contract
	line       int32
	hasColumns bool
	hasSchema  bool
	onlyExists bool
}

// From names the document of the contract, and the line at which that names the table.
func (b *Builder) From(document string, line int32) {
	b.contract.document, b.contract.line = document, line
}

// At gives the line of what is added next. A violation of it then has that line.
func (b *Builder) At(line int32) { b.line = line }

var errColumnsAndSchema = errors.New("a contract takes columns or schema, not both")

// Column adds one entry of `columns`.
func (b *Builder) Column(path, typeText string) error {
	steps, err := recap.ParsePath(path)
	if err != nil {
		return fmt.Errorf("path %s: %w", display.Quote(path), err)
	}
	node, err := b.Types.Parse(typeText)
	if err != nil {
		return fmt.Errorf("the type of %s: %w", display.Quote(path), err)
	}
	return b.addColumn(steps, node, neverNull)
}

// Property is Column for a source, such as ODCS, where not being optional is checked only if the
// table's format records nullability.
func (b *Builder) Property(path recap.Path, node recap.Node) error {
	return b.addColumn(path, node, neverNullIfRecorded)
}

func (b *Builder) addColumn(path recap.Path, node recap.Node, nulls nullRule) error {
	if b.hasSchema {
		return errColumnsAndSchema
	}
	if err := b.Types.chargeParts(len(path) + typesInside(node.Type)); err != nil {
		return err
	}
	b.hasColumns = true
	want := b.contract.root.requirePath(path, b.line)
	if want.keyed {
		return fmt.Errorf("two keys name the path %s; letter case and backticks do not tell paths apart",
			display.Quote(path.String()))
	}
	want.keyed, want.line = true, b.line
	want.addNode(node, nulls, b.line)
	return nil
}

// Schema sets `schema`, a Recap struct.
func (b *Builder) Schema(schema recap.Node) error { return b.addSchema(schema, neverNullIfRecorded) }

func (b *Builder) addSchema(schema recap.Node, nulls nullRule) error {
	switch {
	case b.hasColumns:
		return errColumnsAndSchema
	case schema.Kind == recap.Struct && len(schema.Fields) == 0:
		return errors.New("the schema has no fields, so it asserts nothing")
	}
	if err := b.Types.chargeParts(typesInside(schema.Type)); err != nil {
		return err
	}
	if err := CheckSchema(schema); err != nil {
		return err
	}
	b.hasSchema = true
	for step, column := range schema.Children {
		b.contract.root.requirePath(recap.Path{step}, b.line).addNode(column, nulls, b.line)
	}
	return nil
}

// CheckSchema refuses a user's Recap type that no table could have as its schema.
func CheckSchema(schema recap.Node) error {
	if schema.Kind != recap.Struct {
		return fmt.Errorf("the schema is of type %s; give a struct whose fields are the columns", schema.Kind)
	}
	return checkNames(schema.Type)
}

// checkNames refuses the nameless and repeated fields that Recap allows and a table cannot have.
func checkNames(t *recap.Type) error {
	if t.Kind == recap.Struct {
		if _, err := recap.StructOf(t.Fields); err != nil {
			return err
		}
	}
	for _, child := range t.Children {
		if err := checkNames(child.Type); err != nil {
			return err
		}
	}
	for _, member := range t.Members {
		if err := checkNames(member.Type); err != nil {
			return err
		}
	}
	return nil
}

// PartitionKeys sets `partition_keys`. No keys means unpartitioned.
func (b *Builder) PartitionKeys(texts []string) error {
	keys := make([]partitionKey, 0, len(texts))
	given := make(map[string]bool, len(texts))
	for _, text := range texts {
		key, err := parsePartitionKey(text)
		if err != nil {
			return fmt.Errorf("partition key %s: %w", display.Quote(text), err)
		}
		if err := b.Types.chargeParts(len(key.source) - 1); err != nil {
			return err
		}
		folded := recap.Fold(key.String())
		if given[folded] {
			return fmt.Errorf("partition key %s is given twice", display.Quote(text))
		}
		given[folded] = true
		keys = append(keys, key)
		b.contract.root.mentionPath(key.source)
	}
	b.contract.partitionKeys, b.contract.partitionKeysLine = keys, b.line
	return nil
}

// Format sets `format`.
func (b *Builder) Format(text string) error {
	format := recap.Format(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(recap.Formats, format) {
		if storedAs := fileformat.Name(text); slices.Contains(fileformat.Names, storedAs) {
			return fmt.Errorf("unknown format %s; to ask for the format of the files, set stored_as to %q", display.Quote(text), storedAs)
		}
		return fmt.Errorf("unknown format %s; %s", display.Quote(text), display.Choices(text, recap.Formats))
	}
	b.contract.format, b.contract.formatLine = format, b.line
	return nil
}

// Order sets `order`.
func (b *Builder) Order(paths []string) error {
	if len(paths) == 0 {
		return errors.New("order is empty; list at least one path, or omit it")
	}
	for _, path := range paths {
		field, parent, err := b.requireOrderedField(path)
		if err != nil {
			return err
		}
		if field.ordered {
			return fmt.Errorf("path %s is in order twice", display.Quote(path))
		}
		field.ordered, b.contract.orderLine = true, b.line
		parent.ensureInterior().order = append(parent.ensureInterior().order, field)
	}
	return nil
}

// requireOrderedField asks that a field which `order` names exist.
func (b *Builder) requireOrderedField(path string) (field, parent *expectation, err error) {
	steps, err := b.parseFieldPath(path, "order", "position")
	if err != nil {
		return nil, nil, err
	}
	last := len(steps) - 1
	parent = b.contract.root.requirePath(steps[:last], b.line)
	return parent.requirePath(steps[last:], b.line), parent, nil
}

// parseFieldPath reads a path to which a key gives a property, which only fields have.
func (b *Builder) parseFieldPath(path, key, property string) (recap.Path, error) {
	steps, err := recap.ParsePath(path)
	if err != nil {
		return nil, fmt.Errorf("path %s in %s: %w", display.Quote(path), key, err)
	}
	last := len(steps) - 1
	if steps[last].Kind != recap.StepField {
		return nil, fmt.Errorf("path %s in %s is not a field, so it has no %s", display.Quote(path), key, property)
	}
	return steps, b.Types.chargeParts(last)
}

// Exists lets the contract ask for nothing but that the table exists and can be read.
func (b *Builder) Exists() { b.onlyExists = true }

// Closed sets `closed`.
func (b *Builder) Closed(closed bool) { b.contract.closed, b.contract.closedLine = closed, b.line }

// Ignore adds one entry of `ignore`: a rule id, and paths that may each pin a type.
func (b *Builder) Ignore(ruleID string, entries []string) error {
	return b.contract.waivers.addEntries(ruleID, entries)
}

// Build returns the contract, after which the Builder must not be used.
func (b *Builder) Build() (*Contract, error) {
	c := &b.contract
	c.matchers = b.Matchers
	c.requireIdentifiedFields()
	switch {
	case c.columnIDs.tableID != "" && c.columnIDs.ids == nil:
		return nil, errors.New("column_ids_of has no effect without column_ids; add those, or omit it")
	case !c.coversAnyColumn() && !c.NeedsWholeTable() && !b.onlyExists:
		return nil, errors.New("the contract asserts nothing; give columns, or another key that a table can break")
	}
	c.waivers.buildIndex()
	c.root.dropSmallIndexes()
	return c, nil
}

// NeedsWholeTable reports whether the contract asks about more than a schema holds.
func (c *Contract) NeedsWholeTable() bool {
	return c.partitionKeys != nil || c.format != "" || c.storage.hasAssertion() || c.location.written != "" ||
		c.columnIDs.ids != nil || c.features.allowed != nil || c.partitions.hasAssertion() || c.files.minFiles > 0 || c.sources.names != nil
}

func (c *Contract) coversAnyColumn() bool { return c.root.requiresChild(recap.StepField) }

// Covers reports whether a reader under the contract uses what is at a path: the contract names the
// path, something inside it, or a container around it without naming any of that container's children.
func (c *Contract) Covers(path recap.Path) bool {
	want := &c.root
	for i, step := range path {
		child := want.findChild(step)
		if child == nil || !child.required {
			return i > 0 && !want.requiresChild(step.Kind)
		}
		want = child
	}
	return true
}
