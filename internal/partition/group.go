package partition

import (
	"fmt"

	"terraform-provider-recap/internal/display"
)

// Group sums up some partitions.
type Group struct {
	Count       int
	First, Last string
}

// Add counts a partition. Partitions must be added in order.
func (g *Group) Add(name string) {
	if g.Count == 0 {
		g.First = name
	}
	g.Count++
	g.Last = name
}

func (g Group) String() string {
	if g.Count == 1 {
		return fmt.Sprintf("1 partition (%s)", g.First)
	}
	return fmt.Sprintf("%s (%s to %s)", display.Count(g.Count, "partition"), g.First, g.Last)
}

// LayoutGroup is the partitions that share a layout.
type LayoutGroup struct {
	Group
	Layout *Layout
}

// ByLayout groups the partitions that were fetched, in the order of each group's first.
func ByLayout(partitions []Partition) []LayoutGroup {
	return groupBy(partitions, func(layout *Layout) *Layout { return layout })
}

// ByStorage is ByLayout for layouts that differ in format or options. Each group has its first partition's layout.
func ByStorage(partitions []Partition) []LayoutGroup {
	return groupBy(partitions, func(layout *Layout) string { return fmt.Sprintf("%q %q", layout.StoredAs, layout.ReadOptions) })
}

func groupBy[Key comparable](partitions []Partition, keyOf func(*Layout) Key) []LayoutGroup {
	var groups []LayoutGroup
	byLayout, byKey := map[*Layout]int{}, map[Key]int{}
	for _, p := range partitions {
		if p.Details == nil {
			continue
		}
		layout := p.Details.Layout
		index, seen := byLayout[layout]
		if !seen {
			key := keyOf(layout)
			if index, seen = byKey[key]; !seen {
				index, groups = len(groups), append(groups, LayoutGroup{Layout: layout})
			}
			byLayout[layout], byKey[key] = index, index
		}
		groups[index].Add(p.Name)
	}
	return groups
}
