package wire

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/provider"
)

// Provider is what NewServer serves. Each of its data sources must be a DataSource.
type Provider interface {
	provider.ProviderWithFunctions
	provider.ProviderWithEphemeralResources
}

// DataSource is a data source that gets its blocks and files with Withheld, and gives its results with SetComputed.
type DataSource interface {
	datasource.DataSourceWithConfigure
	datasource.DataSourceWithValidateConfig
}

// argumentsOnly hides from the framework a data source's blocks, and the attributes for which IsWithheld
// is true. The framework's work on each request grows with the square of their number, null ones included.
type argumentsOnly struct{ Provider }

func (p argumentsOnly) DataSources(ctx context.Context) (sources []func() datasource.DataSource) {
	for _, create := range p.Provider.DataSources(ctx) {
		sources = append(sources, func() datasource.DataSource { return argumentsOnlySource{create().(DataSource)} })
	}
	return sources
}

type argumentsOnlySource struct{ DataSource }

func (s argumentsOnlySource) Schema(ctx context.Context, req datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	s.DataSource.Schema(ctx, req, resp)
	resp.Schema.Blocks = nil
	maps.DeleteFunc(resp.Schema.Attributes, IsWithheld)
}

// The arguments that contain whole files, wherever a schema has them.
const (
	FilesArgument     = "files"
	DocumentsArgument = "documents"
)

var fileArguments = []string{FilesArgument, DocumentsArgument}

// IsWithheld reports whether an attribute's value goes around the framework.
func IsWithheld(name string, attribute schema.Attribute) bool {
	return isResult(attribute) || slices.Contains(fileArguments, name)
}

// isResult reports whether only the provider can set an attribute.
func isResult(attribute schema.Attribute) bool {
	return !attribute.IsRequired() && !attribute.IsOptional()
}

// schemasOf returns the whole schema of each data source, by its name.
func schemasOf(ctx context.Context, p Provider) map[string]schema.Schema {
	schemas := map[string]schema.Schema{}
	for _, create := range p.DataSources(ctx) {
		var named datasource.MetadataResponse
		var described datasource.SchemaResponse
		create().Metadata(ctx, datasource.MetadataRequest{}, &named)
		create().Schema(ctx, datasource.SchemaRequest{}, &described)
		schemas[named.TypeName] = described.Schema
	}
	return schemas
}
