package recap

// AttributeWriter receives a node's attributes. An empty Text and a zero Limit are null.
type AttributeWriter interface {
	Text(name, value string)
	Number(name string, value int)
	Limit(name string, value int64)
	Flag(name string, value bool)
	Texts(name string, values []string)
	Node(name string, node Node)
	Nodes(name string, nodes []Node)
}

// WriteAttributes gives w every attribute of the node, with defaults filled in. Both the JSON and
// the Terraform form of a schema come from here, so that they cannot differ.
func (n Node) WriteAttributes(w AttributeWriter) {
	if n.Name != "" {
		w.Text("name", n.Name)
	}
	w.Text("type", string(n.Kind))
	w.Flag("optional", n.Optional)
	w.Text("logical", string(n.Logical))
	w.Text("doc", n.Doc)
	n.writeBaseAttributes(w)
	n.writeLogicalAttributes(w)
	if n.HiveType != "" {
		w.Text("hive_type", n.HiveType)
	}
}

func (t *Type) writeBaseAttributes(w AttributeWriter) {
	switch t.Kind {
	case Int:
		w.Number("bits", t.Bits)
		w.Flag("signed", !t.Unsigned)
	case Float:
		w.Number("bits", t.Bits)
	case String, Bytes:
		w.Limit("bytes", t.Limit)
		w.Flag("variable", !t.Fixed)
	case List:
		w.Limit("length", t.Limit)
		w.Flag("variable", !t.Fixed)
		w.Node("values", *t.Values)
	case Map:
		w.Node("keys", *t.Keys)
		w.Node("values", *t.Values)
	case Struct:
		w.Nodes("fields", t.Fields)
	case Union:
		w.Nodes("types", t.Members)
	case Enum:
		w.Texts("symbols", t.Symbols)
	case Null, Bool, Wildcard:
	}
}

func (t *Type) writeLogicalAttributes(w AttributeWriter) {
	if t.Unit != "" {
		w.Text("unit", string(t.Unit))
	}
	switch t.Logical {
	case LogicalDecimal:
		w.Number("precision", t.Precision)
		w.Number("scale", t.Scale)
	case LogicalTimestamp:
		w.Text("timezone", t.Timezone)
	case LogicalInterval:
		w.Flag("signed", true)
	default:
	}
}
