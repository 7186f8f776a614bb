package export_test

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	avrolib "github.com/twmb/avro"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

func avroColumns(t *testing.T, text string) (names []string) {
	t.Helper()
	schema, err := avrolib.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, field := range schema.Root().Fields {
		names = append(names, field.Name)
	}
	return names
}

func compileJSONSchema(t *testing.T, text string) *validator.Schema {
	t.Helper()
	compiler := validator.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("export.json", jsonValue(t, text)); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("export.json")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return schema
}

func jsonValue(t *testing.T, text string) any {
	t.Helper()
	value, err := validator.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return value
}

func jsonSchemaColumns(t *testing.T, text string) (names []string) {
	t.Helper()
	for name := range compileJSONSchema(t, text).Properties {
		names = append(names, name)
	}
	return names
}

func compileProto(t *testing.T, text string) protoreflect.MessageDescriptor {
	t.Helper()
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(
		&protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{"export.proto": text})})}
	files, err := compiler.Compile(t.Context(), "export.proto")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	// The runtime has checks of its own.
	if _, err := protodesc.NewFile(protodesc.ToFileDescriptorProto(files[0]), protoregistry.GlobalFiles); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return files[0].Messages().Get(0)
}

func protobufColumns(t *testing.T, text string) (names []string) {
	t.Helper()
	fields := compileProto(t, text).Fields()
	for i := range fields.Len() {
		names = append(names, fields.Get(i).JSONName())
	}
	return names
}

// bigQueryColumns stands in for BigQuery's client, which TestOwnLibrariesLoadExports runs.
func bigQueryColumns(t *testing.T, text string) (names []string) {
	t.Helper()
	var columns []struct {
		Name string `json:"name"`
	}
	if err := json.Unmarshal([]byte(text), &columns); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}
