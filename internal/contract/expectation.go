package contract

import (
	"cmp"
	"slices"

	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/hive"
)

// nullRule says whether a value may be null, from laxest to strictest.
type nullRule uint8

const (
	mayBeNull nullRule = iota
	neverNullIfRecorded
	neverNull
)

// expectation is all that a contract asks of one path. Keys, spelt-out types, order and partition
// keys merge into one tree of these, which is walked beside the table's schema.
// A block may have millions, so the members are chosen to fit 48 bytes.
type expectation struct {
	name      string      // of the step that leads here
	firstType *recap.Type // see allTypes
	nested    *interior   // nil for most columns
	line      int32       // of the path's own key, or else of the first key that requires it
	kind      recap.StepKind
	nulls     nullRule
	// memberNulls is how `not null` is read inside the members of a union, where no path leads.
	memberNulls nullRule
	required    bool // false where only partition_keys mentions the path
	keyed       bool // `columns` has a key for it
	ordered     bool // `order` lists it
}

// interior contains the members that most expectations do not need.
type interior struct {
	children   []*expectation
	byName     map[string]*expectation // the fields by folded name; nil if children are few
	order      []*expectation
	otherTypes []*recap.Type
}

func (e *expectation) getStep() recap.Step { return recap.Step{Kind: e.kind, Name: e.name} }

// allTypes yields the type of the path's own key, and those that its ancestors' keys spell out.
func (e *expectation) allTypes(yield func(*recap.Type) bool) {
	if e.firstType != nil && yield(e.firstType) && e.nested != nil {
		slices.Values(e.nested.otherTypes)(yield)
	}
}

// hasType reports whether matches is true for one of allTypes.
func (e *expectation) hasType(matches func(*recap.Type) bool) bool {
	for t := range e.allTypes {
		if matches(t) {
			return true
		}
	}
	return false
}

func (e *expectation) ensureInterior() *interior {
	if e.nested == nil {
		e.nested = &interior{}
	}
	return e.nested
}

const (
	// maxUnindexed is how many children are found faster by looking at each than through a map.
	maxUnindexed = 8
	// maxUnindexedWhenBuilt is higher, because a built contract stays in memory and is searched less often.
	maxUnindexedWhenBuilt = 128
)

// dropSmallIndexes releases the maps that have at most maxUnindexedWhenBuilt entries, at every depth.
func (e *expectation) dropSmallIndexes() {
	if e.nested == nil {
		return
	}
	if len(e.nested.children) <= maxUnindexedWhenBuilt {
		e.nested.byName = nil
	}
	for _, child := range e.nested.children {
		child.dropSmallIndexes()
	}
}

// findField is findChild for the field at a position of a struct, which is where a snapshot has its child.
func (e *expectation) findField(name string, position int) *expectation {
	step := recap.Step{Name: name}
	if e.nested != nil && position < len(e.nested.children) && e.nested.children[position].getStep() == step {
		return e.nested.children[position]
	}
	return e.findChild(step)
}

// findChild returns the child at a step, or nil.
func (e *expectation) findChild(step recap.Step) *expectation {
	if e.nested == nil {
		return nil
	}
	name := recap.Fold(step.Name)
	if e.nested.byName != nil && step.Kind == recap.StepField {
		return e.nested.byName[name]
	}
	for _, child := range e.nested.children {
		if child.kind == step.Kind && recap.Fold(child.name) == name {
			return child
		}
	}
	return nil
}

func (e *expectation) ensureChild(step recap.Step) *expectation {
	child := e.findChild(step)
	if child == nil {
		child = &expectation{kind: step.Kind, name: step.Name}
		inside := e.ensureInterior()
		inside.reserveChildren(1)
		inside.children = append(inside.children, child)
		inside.indexChild(child)
	}
	return child
}

// reserveChildren makes room for more children.
func (in *interior) reserveChildren(more int) {
	in.children = slices.Grow(in.children, more)
	if size := len(in.children) + more; in.byName == nil && size > maxUnindexed {
		in.byName = make(map[string]*expectation, size)
		for _, child := range in.children {
			in.indexChild(child)
		}
	}
}

func (in *interior) indexChild(child *expectation) {
	if in.byName != nil && child.kind == recap.StepField {
		in.byName[recap.Fold(child.name)] = child
	}
}

// mentionPath names a path without asking that it exist.
func (e *expectation) mentionPath(path recap.Path) {
	for _, step := range path {
		e = e.ensureChild(step)
	}
}

// requirePath asks that a path exist, and returns its expectation.
func (e *expectation) requirePath(path recap.Path, line int32) *expectation {
	for _, step := range path {
		e = e.ensureChild(step)
		e.required, e.line = true, cmp.Or(e.line, line)
	}
	return e
}

// addNode asks for a node's type here, and for all that the type spells out below.
func (e *expectation) addNode(node recap.Node, nulls nullRule, line int32) {
	if e.firstType == nil {
		e.firstType = node.Type
	} else {
		e.ensureInterior().otherTypes = append(e.ensureInterior().otherTypes, node.Type)
	}
	if !node.Optional && e.kind != recap.StepKey {
		e.nulls = max(e.nulls, nulls)
	}
	e.memberNulls = max(e.memberNulls, nulls)
	for step, child := range node.Children {
		e.requirePath(recap.Path{step}, line).addNode(child, nulls, line)
	}
}

// requiredChildren yields the children that must exist.
func (e *expectation) requiredChildren(yield func(*expectation) bool) {
	if e.nested == nil {
		return
	}
	for _, child := range e.nested.children {
		if child.required && !yield(child) {
			return
		}
	}
}

// requiresChild reports whether the contract asks for a child of this kind.
func (e *expectation) requiresChild(kind recap.StepKind) bool {
	for child := range e.requiredChildren {
		if child.kind == kind {
			return true
		}
	}
	return false
}

// containerOf is the kind of type that a step leads out of.
var containerOf = [...]recap.Family{
	recap.StepField: recap.AnyStruct, recap.StepElement: recap.AnyList,
	recap.StepValue: recap.AnyMap, recap.StepKey: recap.AnyMap,
}

// asksFor reports whether a type given for the path is a container of this kind.
func (e *expectation) asksFor(container recap.Family) bool {
	return e.hasType(func(t *recap.Type) bool { return t.Family == container || container.Includes(t) })
}

// formatType returns the text of the type that stands for the expectation in a report.
func (e *expectation) formatType() string {
	if e.firstType != nil {
		return hive.Print(e.firstType)
	}
	for child := range e.requiredChildren {
		return string(containerOf[child.kind])
	}
	return string(recap.AnyType)
}

// findLine returns the line of the deepest part of a path that the contract requires, or 0.
func (e *expectation) findLine(path recap.Path) (line int32) {
	for _, step := range path {
		if e = e.findChild(step); e == nil {
			break
		}
		line = cmp.Or(e.line, line)
	}
	return line
}
