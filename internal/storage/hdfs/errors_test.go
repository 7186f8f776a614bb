package hdfs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"terraform-provider-recap/internal/dev/storagetest"
	"terraform-provider-recap/internal/storage"
)

// sized puts a short Protocol Buffers message's length in front of it.
func sized(message ...byte) []byte { return append([]byte{byte(len(message))}, message...) }

// serveNameNode says that every path is a file of one byte, and answers any other call with the exception.
func serveNameNode(conn net.Conn, exception string) {
	defer conn.Close()
	// The fields are the type, path, length, permission, owner, group and two times.
	status := []byte{0x08, 2, 0x12, 0, 0x18, 1, 0x22, 2, 0x08, 0, 0x2a, 0, 0x32, 0, 0x38, 0, 0x40, 0}
	_, _ = io.CopyN(io.Discard, conn, int64(len("hrpc")+3))
	for callID := byte(0); ; callID++ {
		var size uint32
		var request bytes.Buffer
		if binary.Read(conn, binary.BigEndian, &size) != nil {
			return
		}
		_, _ = io.CopyN(&request, conn, int64(size))
		if callID == 0 {
			continue // The first packet only names the user.
		}
		reply := sized(slices.Concat([]byte{0x08, callID, 0x10, 1, 0x22}, sized([]byte(exception)...))...)
		if bytes.Contains(request.Bytes(), []byte("getFileInfo")) {
			reply = append(sized(0x08, callID, 0x10, 0), sized(append([]byte{0x0a}, sized(status...)...)...)...)
		}
		_, _ = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(reply))), reply...))
	}
}

func TestAFailureToLocateBlocksHasItsKind(t *testing.T) {
	storagetest.Isolate(t)
	for exception, want := range map[string]error{
		"org.apache.hadoop.security.AccessControlException": storage.ErrNoAccess,
		"org.apache.hadoop.ipc.RetriableException":          storage.ErrTransient,
		"java.io.FileNotFoundException":                     storage.ErrNotFound,
	} {
		t.Run(exception, func(t *testing.T) {
			listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			go func() {
				for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
					go serveNameNode(conn, exception)
				}
			}()
			store, err := storage.New(storage.Config{HDFSUser: "reader", RetryTime: 1500 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			if _, err := store.ReadFile(t.Context(), "hdfs://"+listener.Addr().String()+"/file", 1); !errors.Is(err, want) {
				t.Errorf("got %v, want an error of the kind %q", err, want)
			}
		})
	}
}
