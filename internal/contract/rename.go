package contract

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/finding"
	"terraform-provider-recap/internal/recap"
)

// maxRenamePairs bounds the pairs of a missing and an unnamed field that are compared in one struct.
const maxRenamePairs = 10_000

// renameCandidate is a field that only the contract has, or only the table.
type renameCandidate struct {
	expected *expectation // nil for a field of the table
	actual   recap.Node
	// gapIndex is the number of preceding fields that both have. A rename keeps it.
	gapIndex int
}

// findNewNames returns the likely new name of each missing field of a struct that has one. positions has the fields that are present.
func (w *walk) findNewNames(parent *expectation, actual *recap.Type, positions map[*expectation]int) map[*expectation]string {
	var missing, added []renameCandidate
	isOrdered, lastPosition, gapIndex := true, -1, 0
	for _, child := range slices.SortedStableFunc(parent.requiredChildren, func(a, b *expectation) int { return cmp.Compare(a.line, b.line) }) {
		if position, present := positions[child]; present {
			isOrdered, lastPosition, gapIndex = isOrdered && position > lastPosition, position, gapIndex+1
		} else if child.kind == recap.StepField {
			missing = append(missing, renameCandidate{expected: child, gapIndex: gapIndex})
		}
	}
	gapIndex = 0
	for _, field := range actual.Fields {
		if child := parent.findChild(recap.Step{Name: field.Name}); child == nil {
			added = append(added, renameCandidate{actual: field, gapIndex: gapIndex})
		} else if child.required {
			gapIndex++
		}
	}
	newNames := map[*expectation]string{}
	if len(missing)*len(added) > maxRenamePairs {
		return newNames
	}

	// An id is proof either way. Without one, only a closed contract shows that the unnamed fields are new.
	criteria := []func(old, candidate renameCandidate) bool{
		func(old, candidate renameCandidate) bool {
			return isSimilarName(old.expected.name, candidate.actual.Name)
		},
		func(old, candidate renameCandidate) bool {
			return w.closed && (!isOrdered || old.gapIndex == candidate.gapIndex)
		},
	}
	for _, isEvidence := range criteria {
		pairUniquely(missing, added, newNames, func(old, candidate renameCandidate) bool {
			if pinned, hasID := w.ids[old.expected]; hasID {
				id, known := w.table.Storage.ColumnIDs[recap.Step{Name: candidate.actual.Name}.After(w.path.String())]
				return known && id == pinned.id
			}
			return acceptsType(old.expected, candidate.actual.Type) && isEvidence(old, candidate)
		})
	}
	return newNames
}

// pairUniquely adds to newNames each pair of fields that are not in it yet, and match each other and no third one.
func pairUniquely(missing, added []renameCandidate, newNames map[*expectation]string, matches func(old, candidate renameCandidate) bool) {
	isTaken := map[string]bool{}
	for _, name := range newNames {
		isTaken[name] = true
	}
	newNamesOf, matchCounts := map[*expectation][]string{}, map[string]int{}
	for _, old := range missing {
		for _, candidate := range added {
			if name := candidate.actual.Name; newNames[old.expected] == "" && !isTaken[name] && matches(old, candidate) {
				newNamesOf[old.expected] = append(newNamesOf[old.expected], name)
				matchCounts[name]++
			}
		}
	}
	for old, names := range newNamesOf {
		if len(names) == 1 && matchCounts[names[0]] == 1 {
			newNames[old] = names[0]
		}
	}
}

func acceptsType(expected *expectation, actual *recap.Type) bool {
	return !expected.hasType(func(t *recap.Type) bool { return classifyTypeChange(t, actual) != "" })
}

// isSimilarName reports whether two names differ only by underscores or a few letters, or by a prefix or a suffix.
func isSimilarName(a, b string) bool {
	const minLength = 4 // any two shorter names are only a few letters apart
	a, b = strings.ReplaceAll(recap.Fold(a), "_", ""), strings.ReplaceAll(recap.Fold(b), "_", "")
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < minLength {
		return a == b
	}
	_, isNear := display.Nearest(a, []string{b})
	return isNear || strings.HasPrefix(b, a) || strings.HasSuffix(b, a)
}

func setNewName(f *finding.Finding, name string) {
	if name != "" {
		f.NewName, f.Message = name, joinClauses("it is missing, and was probably renamed to "+display.Quote(name), f.Message)
	}
}

// ShareNewNames gives the likely new name that one contract of a table shows to the findings of the others, in place.
func ShareNewNames(findings finding.List) {
	byPath := map[string]string{}
	for _, f := range findings {
		if f.NewName != "" {
			byPath[recap.Fold(f.Path)] = f.NewName
		}
	}
	for index, f := range findings {
		if f.Rule == finding.ColumnMissing && f.NewName == "" {
			setNewName(&findings[index], byPath[recap.Fold(f.Path)])
		}
	}
}
