package hdfs_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-recap/internal/dev/storagetest"
	"terraform-provider-recap/internal/dev/testlevel"
	"terraform-provider-recap/internal/storage"
	"terraform-provider-recap/internal/storage/hdfs"
)

// faultyConn ends or falls silent after it has given a number of bytes.
type faultyConn struct {
	net.Conn
	left   int
	stall  bool
	faults *atomic.Int64
}

func (c *faultyConn) Read(buffer []byte) (int, error) {
	if c.left > 0 {
		n, err := c.Conn.Read(buffer[:min(len(buffer), c.left)])
		c.left -= n
		return n, err
	}
	c.faults.Add(1)
	if c.stall {
		_, _ = io.Copy(io.Discard, c.Conn)
	}
	return 0, io.EOF
}

func TestReadsOutlastLostConnections(t *testing.T) {
	testlevel.Require(t, testlevel.All)
	folder, content := t.TempDir(), make([]byte, 300_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	var names []string
	for i := range 35 { // That is four pages of a listing.
		names = append(names, fmt.Sprintf("%02d", i))
		if err := os.WriteFile(filepath.Join(folder, names[i]), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "34"), content, 0o600); err != nil {
		t.Fatal(err)
	}
	cluster := storagetest.StartHDFS(t, folder)
	cluster.Config.RetryTime = 9 * time.Second

	var faults, faultsToCome atomic.Int64
	var mutex sync.Mutex
	random, stall := rand.New(rand.NewPCG(1, 0)), false
	hdfs.WrapConnections(t, func(conn net.Conn) net.Conn {
		mutex.Lock()
		defer mutex.Unlock()
		if faultsToCome.Add(-1) < 0 {
			return conn
		}
		if stall {
			return &faultyConn{conn, 0, true, &faults}
		}
		// The first bound suits a name node's replies, and the second a block.
		return &faultyConn{conn, random.IntN([]int{4000, 131_072}[random.IntN(2)]), false, &faults}
	})
	for round := range 60 {
		mutex.Lock()
		stall = round == 0
		mutex.Unlock()
		faultsToCome.Store(int64(1 + round%5))
		store, err := storage.New(cluster.Config)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := store.List(t.Context(), cluster.Root, ""); err != nil || !slices.Equal(got, names) {
			t.Fatalf("round %d: the listing has %d names, and the error is %v", round, len(got), err)
		}
		faultsToCome.Store(int64(round % 4))
		if got, err := store.ReadFile(t.Context(), cluster.Root+"/34", 1<<20); err != nil || !bytes.Equal(got, content) {
			t.Fatalf("round %d: the file has %d bytes, and the error is %v", round, len(got), err)
		}
	}
	if faults.Load() < 60 {
		t.Errorf("only %d faults were met", faults.Load())
	}
}
