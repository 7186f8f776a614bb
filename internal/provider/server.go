package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-recap/internal/provider/wire"
)

// NewServer returns the provider, speaking protocol 6.
func NewServer(version string) tfprotov6.ProviderServer {
	s := stoppableServer{ProviderServer: mockableServer{wire.NewServer(&recapProvider{version: version})}}
	s.running, s.markStopped = context.WithCancel(context.Background())
	return s
}

// stoppableServer makes Ctrl-C end the reads that arrive after it. The CLI sends reads and the stop
// side by side, and the SDK ends only the reads that have already begun.
type stoppableServer struct {
	tfprotov6.ProviderServer

	running     context.Context
	markStopped context.CancelFunc
}

func (s stoppableServer) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.markStopped()
	return s.ProviderServer.StopProvider(ctx, req)
}

func (s stoppableServer) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	ctx, cancel := s.untilStopped(ctx)
	defer cancel()
	return s.ProviderServer.ReadDataSource(ctx, req)
}

func (s stoppableServer) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	ctx, cancel := s.untilStopped(ctx)
	defer cancel()
	return s.ProviderServer.OpenEphemeralResource(ctx, req)
}

func (s stoppableServer) untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(s.running, cancel)
	return ctx, func() { detach(); cancel() }
}
