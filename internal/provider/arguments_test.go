package provider

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestDecodeArguments(t *testing.T) {
	type model struct {
		lakeArguments

		Details *bool    `tfsdk:"details"`
		Include globList `tfsdk:"include"`
	}
	declared := schema.Schema{Attributes: withLake(map[string]schema.Attribute{
		"details": plainAttribute(types.BoolType, optional, ""), "include": globsAttribute(""),
	})}
	const unknown = tftypes.UnknownValue
	list := tftypes.List{ElementType: tftypes.String}
	text := func(value string) tftypes.Value { return tftypes.NewValue(tftypes.String, value) }
	nullText, unknownText := tftypes.NewValue(tftypes.String, nil), tftypes.NewValue(tftypes.String, unknown)
	for name, test := range map[string]struct {
		text, details, include tftypes.Value
		want                   model
	}{
		"given": {
			text("a"), tftypes.NewValue(tftypes.Bool, false), tftypes.NewValue(list, []tftypes.Value{text("b")}),
			model{lakeArguments{types.StringValue("a"), "a"}, new(false), globList{"b"}},
		},
		"null": {
			nullText, tftypes.NewValue(tftypes.Bool, nil), tftypes.NewValue(list, nil),
			model{lakeArguments{types.StringNull(), ""}, nil, nil},
		},
		"unknown": {
			unknownText, tftypes.NewValue(tftypes.Bool, unknown), tftypes.NewValue(list, unknown),
			model{lakeArguments{types.StringUnknown(), ""}, nil, nil},
		},
		// An empty list selects nothing, and an absent one selects everything.
		"an empty list": {
			nullText, tftypes.NewValue(tftypes.Bool, nil), tftypes.NewValue(list, []tftypes.Value{}),
			model{lakeArguments{types.StringNull(), ""}, nil, globList{}},
		},
		"a list that is known in part": {
			nullText, tftypes.NewValue(tftypes.Bool, nil), tftypes.NewValue(list, []tftypes.Value{text("b"), unknownText, nullText}),
			model{lakeArguments{types.StringNull(), ""}, nil, globList{"b", "", ""}},
		},
	} {
		raw := tftypes.NewValue(declared.Type().TerraformType(t.Context()), map[string]tftypes.Value{
			"system": test.text, "catalog": test.text, "details": test.details, "include": test.include,
		})
		var diags diag.Diagnostics
		got := decodeArguments[model](t.Context(), tfsdk.Config{Schema: declared, Raw: raw}, &diags)
		if diff := cmp.Diff(test.want, got, cmp.AllowUnexported(model{})); diff != "" || len(diags) > 0 {
			t.Errorf("%s: %v %s", name, diags, diff)
		}
	}
}
