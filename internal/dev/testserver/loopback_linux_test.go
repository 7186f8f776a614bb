package testserver

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"
)

func TestLoopbackListenerIsNotExposed(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if exposed := exposedAddresses(os.Getpid()); len(exposed) > 0 {
		t.Errorf("exposed = %v, want none", exposed)
	}
}

// The socket is tied to the loopback device, so it has the wildcard address and yet no one else can reach it.
func TestWildcardListenerIsExposed(t *testing.T) {
	config := net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
		var bindErr error
		err := socket.Control(func(fd uintptr) { bindErr = syscall.BindToDevice(int(fd), "lo") })
		return errors.Join(err, bindErr)
	}}
	listener, err := config.Listen(t.Context(), "tcp4", "0.0.0.0:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	want := netip.MustParseAddrPort(listener.Addr().String())
	if exposed := exposedAddresses(os.Getpid()); len(exposed) != 1 || exposed[0] != want {
		t.Errorf("exposed = %v, want %v", exposed, want)
	}
}
