// Package wire carries large values between the CLI and the provider in the plugin protocol's own
// MessagePack, without passing them through the framework. The framework copies and walks each value
// several times, which costs far more than reading and checking a table; BenchmarkRoutes measures
// how much.
//
// Four kinds of value take this route: computed attributes, data sources' blocks, the arguments that contain
// files, and the arguments and results that a function declares as dynamic. The framework sees nothing or
// null instead, and the code behind it reaches them through the request's context.
package wire

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// NewServer returns the server of a provider.
func NewServer(p Provider) tfprotov6.ProviderServer {
	return newServer(providerserver.NewProtocol6(argumentsOnly{p})(), providerserver.NewProtocol6(p)(),
		sync.OnceValue(func() map[string]schema.Schema { return schemasOf(context.Background(), p) }))
}

func newServer(working, declared tfprotov6.ProviderServer, schemas func() map[string]schema.Schema) *server {
	return &server{working, declared, schemas, sync.OnceValues(func() (*tfprotov6.GetFunctionsResponse, error) {
		return working.GetFunctions(context.Background(), &tfprotov6.GetFunctionsRequest{})
	})}
}

type server struct {
	tfprotov6.ProviderServer // It does the work, and knows only the arguments of data sources.

	declared  tfprotov6.ProviderServer // It knows the whole schemas, and is never configured.
	schemas   func() map[string]schema.Schema
	functions func() (*tfprotov6.GetFunctionsResponse, error)
}

func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return s.declared.GetProviderSchema(ctx, req)
}

func (s *server) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	ctx, b := withBypass(ctx)
	defer b.release()
	arguments, setsResult, err := b.withhold(req.Config, s.schemas()[req.TypeName])
	if err != nil {
		return nil, err
	}
	if setsResult {
		return s.declared.ValidateDataResourceConfig(ctx, req) // It rejects that with the framework's usual message.
	}
	req.Config = arguments
	return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (_ *tfprotov6.ReadDataSourceResponse, err error) {
	ctx, b := withBypass(ctx)
	defer b.release()
	if req.Config, _, err = b.withhold(req.Config, s.schemas()[req.TypeName]); err != nil {
		return nil, err
	}
	resp, err := s.ProviderServer.ReadDataSource(ctx, req)
	if err != nil || resp.State == nil || resp.Deferred != nil {
		return resp, err
	}
	return resp, b.mergeInto(resp.State)
}

func (s *server) ValidateEphemeralResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (_ *tfprotov6.ValidateEphemeralResourceConfigResponse, err error) {
	ctx, b := withBypass(ctx)
	defer b.release()
	if req.Config, err = b.withholdFiles(req.Config); err != nil {
		return nil, err
	}
	return s.ProviderServer.ValidateEphemeralResourceConfig(ctx, req)
}

func (s *server) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (_ *tfprotov6.OpenEphemeralResourceResponse, err error) {
	ctx, b := withBypass(ctx)
	defer b.release()
	if req.Config, err = b.withholdFiles(req.Config); err != nil {
		return nil, err
	}
	resp, err := s.ProviderServer.OpenEphemeralResource(ctx, req)
	if err != nil || resp.Result == nil || resp.Deferred != nil {
		return resp, err
	}
	return resp, b.mergeInto(resp.Result)
}

func (s *server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	ctx, b := withBypass(ctx)
	defer b.release()
	declared, err := s.functions()
	if err != nil {
		return nil, err
	}
	if function := declared.Functions[req.Name]; function != nil && len(function.Parameters) == len(req.Arguments) {
		for position, argument := range req.Arguments {
			if function.Parameters[position].Type.Is(tftypes.DynamicPseudoType) {
				b.arguments[position], argument.MsgPack = argument.MsgPack, encodedNull
			}
		}
	}
	resp, err := s.ProviderServer.CallFunction(ctx, req)
	if err == nil && resp.Error == nil && b.result != nil {
		resp.Result = &tfprotov6.DynamicValue{MsgPack: b.result}
	}
	return resp, err
}
