package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-recap/internal/provider/wire"
	"terraform-provider-recap/internal/recap/hive"
)

func fromHiveDefinition() function.Definition {
	return function.Definition{
		Summary:             "Converts a type text to a Recap type",
		MarkdownDescription: "Returns the Recap type of a [type text](../guides/types.md), shaped like a node of `schema`.",
		Parameters: []function.Parameter{function.StringParameter{
			Name: "text", MarkdownDescription: "A type text, such as `struct<id:bigint not null,tags:array<string>>`.",
		}},
		Return: function.DynamicReturn{},
	}
}

func runFromHive(ctx context.Context, args function.ArgumentsData, _ *function.ResultData) *function.FuncError {
	var typeText string
	if fault := args.Get(ctx, &typeText); fault != nil {
		return fault
	}
	node, err := hive.Parse(typeText)
	if err == nil {
		err = wire.SetResult(ctx, wire.Node(node))
	}
	return argumentError(0, err)
}
