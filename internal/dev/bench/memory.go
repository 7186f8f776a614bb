package main

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"terraform-provider-recap/internal/dev/testserver"
)

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakOfPlugins runs a CLI, and returns the most memory that one process under it held: a provider or
// a peer's script. It samples Linux's /proc, and gives 0 elsewhere.
func peakOfPlugins(runCLI func()) int64 {
	servers := testserver.Children(os.Getpid())
	done, peak := make(chan struct{}), make(chan int64)
	go func() {
		var most int64
		for tick := time.Tick(3 * time.Millisecond); ; {
			select {
			case <-done:
				peak <- most
				return
			case <-tick:
				for _, cli := range testserver.Children(os.Getpid()) {
					if !slices.Contains(servers, cli) {
						most = max(most, peakBelow(cli))
					}
				}
			}
		}
	}()
	runCLI()
	close(done)
	return <-peak
}

// peakBelow ignores errors, since a process may end at any time.
func peakBelow(pid int) (most int64) {
	program, _ := os.Readlink(procFile(pid, "exe"))
	for _, child := range testserver.Children(pid) {
		if childProgram, _ := os.Readlink(procFile(child, "exe")); childProgram == program {
			continue // not yet started, so its memory is still its parent's
		}
		status, _ := os.ReadFile(procFile(child, "status"))
		if match := highWaterMark.FindSubmatch(status); match != nil {
			kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
			most = max(most, kilobytes<<10, peakBelow(child))
		}
	}
	return most
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }
