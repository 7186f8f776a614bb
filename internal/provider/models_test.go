package provider

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-recap/internal/provider/wire"
)

// taggedFields returns the fields of a struct by the names in one tag, with those of embedded structs.
func taggedFields(model reflect.Type, tag string) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(model) {
		if name, _, _ := strings.Cut(field.Tag.Get(tag), ","); !field.Anonymous {
			fields[name] = field.Type
		}
	}
	return fields
}

// encodedType returns the Terraform type that the MessagePack of a Go type has.
func encodedType(goType reflect.Type) tftypes.Type {
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[wire.Dynamic]():
		return tftypes.DynamicPseudoType
	case kind == reflect.Pointer:
		return encodedType(goType.Elem())
	case kind == reflect.String:
		return tftypes.String
	case kind == reflect.Bool:
		return tftypes.Bool
	case kind == reflect.Slice:
		return tftypes.List{ElementType: encodedType(goType.Elem())}
	case kind == reflect.Map:
		return tftypes.Map{ElementType: encodedType(goType.Elem())}
	case kind == reflect.Struct:
		members := map[string]tftypes.Type{}
		for name, member := range taggedFields(goType, "msgpack") {
			members[name] = encodedType(member)
		}
		return tftypes.Object{AttributeTypes: members}
	case reflect.Zero(goType).CanInt() || reflect.Zero(goType).CanFloat():
		return tftypes.Number
	default:
		panic("no attribute can hold a " + goType.String())
	}
}

func TestModelsMatchTheirSchemas(t *testing.T) {
	for _, newDataSource := range new(recapProvider).DataSources(t.Context()) {
		source := newDataSource()
		var metadata datasource.MetadataResponse
		var declared datasource.SchemaResponse
		source.Metadata(t.Context(), datasource.MetadataRequest{}, &metadata)
		source.Schema(t.Context(), datasource.SchemaRequest{}, &declared)
		read, found := reflect.TypeOf(source).Elem().FieldByName("read")
		if !found {
			t.Fatalf("%T has no field read, whose signature gives the models", source)
		}

		t.Run(metadata.TypeName, func(t *testing.T) {
			arguments, results := taggedFields(read.Type.In(2), "tfsdk"), taggedFields(read.Type.Out(0), "msgpack")
			for name, attribute := range declared.Schema.Attributes {
				if isArgument := !wire.IsWithheld(name, attribute); isArgument != (arguments[name] != nil) {
					t.Errorf("%s: the schema and the arguments' model disagree on whether it is an argument", name)
				}
				switch want := attribute.GetType().TerraformType(t.Context()); {
				case attribute.IsComputed() != (results[name] != nil):
					t.Errorf("%s: the schema and the result disagree on whether it is computed", name)
				case attribute.IsComputed() && !encodedType(results[name]).Equal(want):
					t.Errorf("%s: the result has\n%s\nand the schema\n%s", name, encodedType(results[name]), want)
				}
				delete(arguments, name)
				delete(results, name)
			}
			if len(arguments)+len(results) > 0 {
				t.Errorf("the schema lacks the arguments %v and the results %v", arguments, results)
			}
		})
	}
}
