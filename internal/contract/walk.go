package contract

import (
	"fmt"
	"slices"

	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/engine"
	"terraform-provider-recap/internal/finding"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/fileformat"
	"terraform-provider-recap/internal/recap/hive"
)

// walk pairs a tree of expectations with a schema.
type walk struct {
	table       *recap.Table
	engines     engine.Selection
	matchers    Matchers
	closed      bool
	byPosition  bool                      // whether a struct that the contract spells out must keep its order
	ids         map[*expectation]pinnedID // nil where column ids are not compared
	path        recap.Path                // where the walk is, in the table's letter case
	inUnion     bool
	findings    finding.List
	shiftCauses map[shift]string // the path of the missing field that explains each shift
	unverified  []string         // paths whose nullability the table does not record
}

func (w *walk) report(rule finding.Rule, expected, actual string, actualType *recap.Type) {
	w.findings = append(w.findings, finding.Finding{Path: w.path.String(), Rule: rule, Expected: expected, Actual: actual, ActualType: actualType})
}

func (w *walk) reportChild(step recap.Step, rule finding.Rule, expected, actual string, actualType *recap.Type) {
	w.path = append(w.path, step)
	w.report(rule, expected, actual, actualType)
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) checkChild(step recap.Step, want *expectation, got recap.Node) {
	w.path = append(w.path, step)
	w.checkNullability(want, got)
	ids := w.ids
	if w.checkColumnID(want, got.Type) {
		w.ids = nil // every field inside a new one is new too
	}
	w.checkValue(want, got.Type)
	w.ids = ids
	w.path = w.path[:len(w.path)-1]
}

func (w *walk) checkNullability(want *expectation, got recap.Node) {
	if want.nulls == mayBeNull || !got.Optional {
		return
	}
	if want.nulls == neverNullIfRecorded && !w.recordsNullability() {
		w.unverified = append(w.unverified, w.path.String())
		return
	}
	w.report(finding.BecameNullable, want.formatType()+" not null", hive.Print(got.Type), got.Type)
}

// recordsNullability reports whether the table could have said that the value at the walk's path is never null.
func (w *walk) recordsNullability() bool {
	switch {
	case len(w.path) > 1 || w.inUnion:
		return w.table.Nullability == recap.NullabilityOfAll
	case fileformat.IsPlainFiles(w.table.Storage.StoredAs) && isPartitionColumn(w.table, w.path[0].Name):
		return false // Hive refuses a constraint on a partition column, and no file's schema holds one
	}
	return w.table.Nullability >= recap.NullabilityOfColumns
}

func (w *walk) checkValue(want *expectation, got *recap.Type) {
	for expected := range want.allTypes {
		if matches := w.matchers[expected]; matches != nil && matches(got, w.table) {
			continue
		}
		rule := classifyTypeChange(expected, got)
		if expected.Kind == recap.Union && got.Kind == recap.Union {
			rule = w.compareUnions(expected, got, want.memberNulls)
		}
		if rule != "" {
			w.report(rule, hive.Print(expected), hive.Print(got), got)
		}
		if got.IsUnrecognized() && expected.Family != recap.AnyType {
			w.findings = append(w.findings, newUnrecognizedWarning(w.path, got))
		}
	}
	// A path that leads through the wrong kind of container fails here, unless that container's own type just did.
	var reported [len(containerOf)]bool
	for child := range want.requiredChildren {
		kind := child.kind
		if container := containerOf[kind]; !reported[kind] && !container.Includes(got) && !want.asksFor(container) {
			reported[kind] = true
			w.report(finding.TypeChanged, string(container), hive.Print(got), got)
			w.suggestPath(child.getStep(), got)
		}
	}
	if got.Kind == recap.Struct {
		// Only a struct that the contract looks into can be closed.
		spelt := want.hasType(func(t *recap.Type) bool { return t.Kind == recap.Struct })
		if spelt || want.requiresChild(recap.StepField) {
			w.checkFields(want, got)
		}
		return
	}
	for step, node := range got.Children {
		if child := want.findChild(step); child != nil && child.required {
			w.checkChild(step, child, node)
		}
	}
}

// suggestPath gives a warning if a path names a field of a list or map that is a field of its values.
func (w *walk) suggestPath(field recap.Step, container *recap.Type) {
	if field.Kind != recap.StepField || container.Values == nil ||
		!slices.ContainsFunc(container.Values.Fields, func(f recap.Node) bool { return recap.Fold(f.Name) == recap.Fold(field.Name) }) {
		return
	}
	parent, inward, kind := w.path.String(), recap.Step{Kind: recap.StepElement}, "an array"
	if container.Kind == recap.Map {
		inward.Kind, kind = recap.StepValue, "a map"
	}
	w.findings = append(w.findings, finding.Finding{Rule: finding.ContractSuspect, Topic: MistypedPath, Message: fmt.Sprintf("%s is %s, so it has no field %s; for that of its values, write %s",
		display.Quote(parent), kind, display.Quote(field.Name), display.Quote(field.After(inward.After(parent))))})
}

// checkFields compares the fields of a struct or table.
func (w *walk) checkFields(want *expectation, got *recap.Type) {
	positions := make(map[*expectation]int, len(got.Fields))
	for position, field := range got.Fields {
		step := recap.Step{Name: field.Name}
		switch child := want.findField(field.Name, position); {
		case child != nil && child.required:
			positions[child] = position
			w.checkChild(step, child, field)
		case child == nil && w.closed:
			w.reportChild(step, finding.ColumnAdded, finding.Absent, hive.Print(field.Type), field.Type)
		}
	}
	var newNames map[*expectation]string
	for child := range want.requiredChildren {
		if _, present := positions[child]; !present && child.kind == recap.StepField {
			if newNames == nil {
				newNames = w.findNewNames(want, got, positions)
			}
			w.reportChild(child.getStep(), finding.ColumnMissing, child.formatType(), finding.Absent, nil)
			setNewName(&w.findings[len(w.findings)-1], newNames[child])
		}
	}
	if want.nested != nil {
		w.checkOrder(want.nested.order, positions, got)
	}
	if w.byPosition {
		for spelt := range want.allTypes {
			order := make([]*expectation, len(spelt.Fields))
			for i, field := range spelt.Fields {
				order[i] = want.findChild(recap.Step{Name: field.Name})
			}
			w.checkOrder(order, positions, got)
		}
	}
}

// checkOrder checks that fields come first and in sequence. A missing field may have left a gap (a rename)
// or not (a drop). The fields that have only closed up after a drop are marked as shifted by it.
func (w *walk) checkOrder(order []*expectation, positions map[*expectation]int, got *recap.Type) {
	missing, previous, lastMissing := 0, -1, ""
	for index, want := range order {
		position, present := positions[want]
		if !present {
			missing, lastMissing = missing+1, want.getStep().After(w.path.String())
			continue
		}
		inSequence := position > previous && position >= index-missing && position <= index
		if inSequence {
			previous = position
		}
		if position == index && inSequence {
			continue
		}
		field := got.Fields[position]
		w.reportChild(recap.Step{Name: field.Name}, finding.ColumnMoved,
			fmt.Sprintf("position %d", index+1), fmt.Sprintf("position %d", position+1), field.Type)
		if inSequence {
			if w.shiftCauses == nil {
				w.shiftCauses = map[shift]string{}
			}
			moved := w.findings[len(w.findings)-1]
			w.shiftCauses[shift{moved.Path, moved.Expected}] = lastMissing
		}
	}
}

// shift identifies the COLUMN_MOVED finding of a field that has moved only because an earlier one is missing.
type shift struct{ path, expected string }

// omitExplainedShifts removes the moves that follow from a missing field which is itself a violation.
// Once that field is waived they stay, since a reader by position would get its values in the next one.
func (w *walk) omitExplainedShifts(findings finding.List) finding.List {
	missing := map[string]bool{}
	for _, f := range findings {
		if f.Rule == finding.ColumnMissing && f.IsViolation() {
			missing[f.Path] = true
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Rule == finding.ColumnMoved && missing[w.shiftCauses[shift{f.Path, f.Expected}]]
	})
}

// reportUnverifiedNullability returns one warning for all the paths whose nullability the table does not record.
func (w *walk) reportUnverifiedNullability() finding.List {
	if len(w.unverified) == 0 {
		return nil
	}
	return finding.List{finding.NewUnverified(UnverifiedNullability,
		"it cannot be verified that these are never null, since the table does not record their nullability: "+
			display.List(w.unverified, maxListedPaths))}
}

// compareUnions compares members in order, and returns the one rule that covers all their differences.
func (w *walk) compareUnions(expected, got *recap.Type, nulls nullRule) finding.Rule {
	members := walk{table: w.table, engines: w.engines, matchers: w.matchers, closed: w.closed, byPosition: w.byPosition, path: w.path, inUnion: true}
	for i := range min(len(expected.Members), len(got.Members)) {
		var want expectation
		want.addNode(expected.Members[i], nulls, 0)
		members.checkValue(&want, got.Members[i].Type)
	}
	if len(members.unverified) > 0 {
		w.unverified = append(w.unverified, w.path.String())
	}
	var rule finding.Rule
	switch {
	case len(got.Members) > len(expected.Members):
		rule = finding.TypeWidened
	case len(got.Members) < len(expected.Members):
		rule = finding.TypeNarrowed
	}
	for _, found := range members.findings {
		summable := found.Rule == finding.TypeWidened || found.Rule == finding.TypeNarrowed || found.Rule == finding.BecameNullable ||
			found.Rule == finding.ColumnAdded
		if !summable || rule != "" && rule != found.Rule {
			return finding.TypeChanged
		}
		rule = found.Rule
	}
	return rule
}
