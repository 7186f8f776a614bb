package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-recap/internal/display"
	"terraform-provider-recap/internal/lake"
)

// decodeArguments fills a model whose tfsdk tags name exactly the attributes that a user can set, except for
// contractFiles. A field has a plain Go type, in which null and unknown become the zero value, unless it matters whether
// the argument is one of those.
func decodeArguments[Model any](ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (model Model) {
	var block types.Object
	if diags.Append(config.Get(ctx, &block)...); diags.HasError() {
		return model
	}
	diags.Append(block.As(ctx, &model, basetypes.ObjectAsOptions{UnhandledNullAsEmpty: true, UnhandledUnknownAsEmpty: true})...)
	return model
}

var notEmpty = []validator.String{stringvalidator.LengthAtLeast(1)}

// lakeArguments say which metastore and catalog to read.
type lakeArguments struct {
	System  types.String `tfsdk:"system"`
	Catalog string       `tfsdk:"catalog"`
}

func (a lakeArguments) open(systems *systemRegistry) (*lake.Lake, error) {
	return systems.Open(a.System.ValueString(), a.Catalog)
}

// withLake adds the attributes of lakeArguments.
func withLake(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["system"] = systemAttribute()
	attributes["catalog"] = schema.StringAttribute{
		Optional: true, Validators: notEmpty,
		MarkdownDescription: "The catalog to read (Hive 3 and later). Defaults to the provider's `catalog`.",
	}
	return attributes
}

func systemAttribute() schema.Attribute {
	return schema.StringAttribute{
		Optional: true, Validators: notEmpty,
		MarkdownDescription: "Which of the provider's `systems` to read. Defaults to the provider's `url`, or else to the only system there is.",
	}
}

// selectionArguments choose among the names of databases or tables.
type selectionArguments struct {
	Include    globList `tfsdk:"include"`
	Exclude    globList `tfsdk:"exclude"`
	AllowEmpty bool     `tfsdk:"allow_empty"`
}

func (a selectionArguments) selection() lake.Selection {
	return lake.Selection{Include: a.Include.compile(), Exclude: a.Exclude.compile(), AllowEmpty: a.AllowEmpty}
}

// withSelection adds the attributes of selectionArguments, and `names`.
func withSelection(noun string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["include"] = globsAttribute("Globs for the " + noun + "s to select. They may use `*`, `?`, `[a-z]` and `[!a-z]`, " +
		"and they ignore letter case. Defaults to every " + noun + ".")
	attributes["exclude"] = globsAttribute("Globs for the " + noun + "s to omit.")
	attributes["allow_empty"] = plainAttribute(types.BoolType, optional,
		"Whether `include` and `exclude` may select nothing. By default that is an error, and a glob in `include` that matches nothing is a warning.")
	attributes["names"] = plainAttribute(stringList, computed, "The selected names, sorted.")
	return attributes
}

// globList is the value of a globsAttribute.
type globList []string

// compile may be called only by a read, before which the CLI has validated the final values.
func (g globList) compile() lake.Globs { return lake.MustCompileGlobs(g) }

func globsAttribute(description string) schema.Attribute {
	return schema.ListAttribute{
		Optional: true, ElementType: types.StringType, Validators: []validator.List{globsValidator{}},
		MarkdownDescription: description,
	}
}

func allowCopyForAttribute() schema.Attribute {
	return globsAttribute("Globs for tables, as `name` or `database.name`. If the true schema of such a table cannot be read, " +
		"[the metastore's copy](../guides/formats.md#the-metastores-copy) is accepted with a warning. The copy may be stale.")
}

func includeParametersAttribute() schema.Attribute {
	return globsAttribute("Globs for more keys to copy into `parameters`, and so into state. A key that suggests a credential, such as " +
		"one with `password`, `secret`, `token` or `jdbc.url` in it, is copied only if it is given in full, without wildcards. " +
		"A URL that only a wildcard matches comes without its password and query.")
}

var parametersDescription = "They can contain secrets, so the map has only the keys that match `include_parameters`, and these: " +
	display.CodeList(harmlessParameters) + "."

// wholeNumberAttribute declares an optional whole number between least and most. The framework's own
// integer attributes reject a fraction with a message that blames the provider.
func wholeNumberAttribute(description string, least, most int) schema.NumberAttribute {
	return schema.NumberAttribute{Optional: true, Validators: []validator.Number{wholeNumberValidator{least: least, most: most}}, MarkdownDescription: description}
}

// wholeNumber returns the validated value of a wholeNumberAttribute, or the default if it is not set.
func wholeNumber(value types.Number, byDefault int) int {
	if value.IsNull() || value.IsUnknown() {
		return byDefault
	}
	number, _ := value.ValueBigFloat().Int64()
	return int(number)
}

// areKnown reports whether the values, and all that they contain, are known.
func areKnown(ctx context.Context, values ...attr.Value) bool {
	return !slices.ContainsFunc(values, func(value attr.Value) bool {
		converted, err := value.ToTerraformValue(ctx)
		return err != nil || !converted.IsFullyKnown()
	})
}
